//! An owner's memories. Each call takes their login.

use super::prelude::*;

routes! {
    Remember: POST "/v1/memories" => Filed;
    Recall: GET "/v1/memories" => Memories;
    ReviseMemory: PATCH "/v1/memories/{memory_id}" => Filed;
    Forget: DELETE "/v1/memories/{memory_id}" => Done;
}

/// Keeps a text, as L1 by default.
#[derive(Debug, Clone, Serialize)]
pub struct Remember {
    pub body: String,
    pub tier: Option<Tier>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Filed {
    pub memory_id: MemoryId,
    pub tier: Tier,
    #[serde(default)]
    pub floored_by: Vec<String>,
}

/// Finds memories by their words or, with none, lists the newest.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Recall {
    pub q: Option<String>,
    pub before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Memories {
    pub memories: Vec<Memory>,
    pub next_before: Option<Seq>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Memory {
    #[serde(flatten)]
    pub filed: Filed,
    pub body: Option<String>,
    #[serde(default)]
    pub untrusted_content: Fields,
}

/// Changes a memory's text, its tier or both.
#[derive(Debug, Clone, Serialize)]
pub struct ReviseMemory {
    pub memory_id: MemoryId,
    pub body: Option<String>,
    pub tier: Option<Tier>,
}

/// Deletes a memory.
#[derive(Debug, Clone, Serialize)]
pub struct Forget {
    pub memory_id: MemoryId,
}
