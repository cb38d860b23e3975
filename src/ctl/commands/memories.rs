//! `botctl memory`.

use super::prelude::*;
use crate::client::{MemoryId, Tier};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Keep a text. Lines are screened for it from then on, unless it is L2.
    Add {
        #[arg(allow_hyphen_values = true, value_parser = values::words)]
        text: String,
        /// L1 (private), L2 (shareable) or L3 (sealed).
        #[arg(long, value_parser = tier)]
        tier: Option<Tier>,
    },
    /// Find memories by their words or, with none, list the newest.
    Find {
        words: Vec<String>,
        #[command(flatten)]
        page: Earlier,
    },
    /// Give a memory another tier.
    Tier {
        #[arg(value_parser = values::memory)]
        memory_id: MemoryId,
        #[arg(value_parser = tier)]
        tier: Tier,
    },
    /// Delete a memory.
    Forget {
        #[arg(value_parser = values::memory)]
        memory_id: MemoryId,
    },
}

fn tier(text: &str) -> Result<Tier, String> {
    text.trim().to_uppercase().parse()
}

fn label(api::Filed { memory_id, tier, floored_by }: &api::Filed) -> String {
    format!("{memory_id}  {tier}  {}", floored_by.join(", ")).trim_end().to_owned()
}

impl Command {
    pub async fn run(self, cx: &Session) -> Result<()> {
        let filed = match self {
            Self::Add { text, tier } => cx.as_owner(&api::Remember { body: text, tier }).await?,
            Self::Tier { memory_id, tier } => {
                cx.as_owner(&api::ReviseMemory { memory_id, body: None, tier: Some(tier) }).await?
            }
            Self::Forget { memory_id } => {
                return cx.owner_does(&api::Forget { memory_id }, "Forgotten").await;
            }
            Self::Find { words, page: Earlier { before } } => {
                let found = cx.as_owner(&api::Recall { q: Some(words.join(" ")), before }).await?;
                let mut text =
                    Text::list(&found.memories, "There is no such memory.", |text, memory| {
                        text.heading(label(&memory.filed))
                            .untrusted(Some(&cx.me.handle), &memory.untrusted_content);
                    });
                return cx.output.answer(&found, text.older(found.next_before));
            }
        };
        cx.output.answer(&filed, &Text::done(label(&filed)))
    }
}
