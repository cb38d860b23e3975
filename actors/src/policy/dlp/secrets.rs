//! Keys, tokens and passwords.

use regex::Regex;

use super::{Action, Category, Hit, pattern};
use crate::policy::places::MOST_SPANS;

/// Keys that their issuers mark with a prefix. Each is matched up to its least length.
const KEYS: &[&str] = &[
    r"(?:otk|btk|atk|whs)_[\w-]{20}",                    // This server
    r"(?i:sk-[\w-]{16})",                                // OpenAI, Anthropic, DeepSeek and others
    r"(?:gsk_|hf_|r8_|xai-|pplx-)[[:alnum:]]{32}",       // Groq, Hugging Face and other model hosts
    r"(?i:gh[pousr]_[[:alnum:]]{20})|github_pat_\w{40}", // GitHub
    r"gl(?:pat|ptt|dt|rt|oas)-[\w-]{20}",                // GitLab
    r"(?i:xox[abeprs]-[a-z0-9-]{10})|xapp-\d-[\w-]{20}", // Slack
    r"hooks\.slack\.com/services/[\w/]{40}",
    r"(?i:AKIA[[:alnum:]]{16}\b)|ASIA[A-Z2-7]{16}\b", // AWS
    r"ABSK[[:alnum:]+/]{60}",                         // Amazon Bedrock
    r"AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{40}", // Google
    r"LTAI[[:alnum:]]{20}\b|AKID[[:alnum:]]{32}\b",   // Alibaba Cloud, Tencent Cloud
    r"[sr]k_(?:live|test)_[[:alnum:]]{16}|whsec_[[:alnum:]]{24}", // Stripe
    r"shp(?:at|ca|pa|ss)_[[:xdigit:]]{32}",           // Shopify
    r"npm_[[:alnum:]]{36}|pypi-AgE[\w-]{50}|dckr_pat_[\w-]{27}", // Package registries
    r"SG\.[\w-]{22}\.[\w-]{43}|SK[0-9a-f]{32}\b",     // SendGrid, Twilio
    r"do[opr]_v1_[0-9a-f]{64}|dapi[0-9a-f]{32}",      // DigitalOcean, Databricks
    r"(?:ntn_|lin_api_)[[:alnum:]]{40}|ATATT3[\w-]{60}", // Notion, Linear, Atlassian
    r"hv[sb]\.[\w-]{60}|ops_eyJ[[:alnum:]]{60}",      // Vault, 1Password
    r"\d{8,10}:AA[\w-]{33}",                          // Telegram
    r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16}",       // A signed JSON Web Token
];

const PRIVATE_KEYS: &[&str] =
    &[r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY", r"AGE-SECRET-KEY-1[0-9A-Z]{58}"];

const PASSWORDS: &[&str] = &[
    r#"(?:(?i:passw(?:or)?d)|密码|密碼)\s*["']?\s*[:=]\s*(?u:\S)"#,
    // The one in a URL such as `postgres://ann:secret@host`.
    r"://[\w.%-]{0,64}:[\w.%!$&*+=~-]{1,128}@\w",
];

/// A long value under a label that keys go by.
const LIKELY_KEYS: &[&str] = &[
    r#"(?i:api[ _-]?key|(?:secret|access)[ _-]?key|client[ _-]?secret|(?:access|auth|refresh)[ _-]?token)\s*["']?\s*(?:[:=]|is\s)\s*["']?[\w+/.-]{16,}"#,
    r"\b(?i:bearer)\s+[\w+/.-]{20,}",
];

/// A password told in a sentence. Without a digit it is more often "wrong" or "too short".
const LIKELY_PASSWORDS: &[&str] = &[
    r"(?i:\b(?:password|passphrase|passcode|pin(?: code)?)(?:\s+is\b:?|\s*[:=]))\s*[!-~]{0,40}\d[!-~]*",
    r"(?:密码|密碼)(?:是|为|為):?\s*[!-~]{4,}",
];

pub(super) fn find(text: &str) -> impl Iterator<Item = Hit> {
    use Action::{Block, Hold};
    use Category::{ApiKey, Password, PrivateKey};

    let keys = pattern!(&format!(r"(?:\b|_)(?:{})", KEYS.join("|")));
    let rules: [(&Regex, _, _); 5] = [
        (pattern!(any PRIVATE_KEYS), PrivateKey, Block),
        (keys, ApiKey, Block),
        (pattern!(any PASSWORDS), Password, Block),
        (pattern!(any LIKELY_KEYS), ApiKey, Hold),
        (pattern!(any LIKELY_PASSWORDS), Password, Hold),
    ];
    rules.into_iter().flat_map(move |(rule, category, action)| {
        // Each search may read to the end of the text, so their number is bounded.
        rule.find_iter(text).take(MOST_SPANS).map(move |found| action.on(category, found.range()))
    })
}
