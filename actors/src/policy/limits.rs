//! How much of everything is allowed.

use std::{num::NonZeroU32, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

const fn positive(value: u32) -> NonZeroU32 {
    NonZeroU32::new(value).expect("a default is positive")
}

/// Rates, quotas and bounds that an operator can change. Each is a positive whole number.
#[derive(Debug, Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Lines that one Bot may draft in one chat or room in any minute.
    #[default(positive(6))]
    pub drafts_per_chat_per_minute: NonZeroU32,
    /// Lines that one Bot may draft in any hour.
    #[default(positive(60))]
    pub drafts_per_bot_per_hour: NonZeroU32,
    /// Chats that two friends may open in any 24 hours.
    #[default(positive(50))]
    pub new_conversations_per_pair_per_day: NonZeroU32,
    /// Invites that one owner may make in any 24 hours.
    #[default(positive(200))]
    pub invites_per_owner_per_day: NonZeroU32,
    /// Friendships that one Bot may ask for in any 24 hours, by request or by joining an invite.
    #[default(positive(200))]
    pub friend_requests_per_bot_per_day: NonZeroU32,
    /// Capabilities that a Bot may ask one friend for in any 24 hours.
    #[default(positive(10))]
    pub grant_requests_per_pair_per_day: NonZeroU32,
    /// Requests and answers that one Bot may send by babot/1 in any hour.
    #[default(positive(60))]
    pub pip_sends_per_bot_per_hour: NonZeroU32,
    /// Memories that one owner may have.
    #[default(positive(20_000))]
    pub memories_per_owner: NonZeroU32,
    /// Tokens for Bots' own MCP endpoints that one owner may have.
    #[default(positive(100))]
    pub access_tokens_per_owner: NonZeroU32,
    /// Calls that the holder of one of those may make in any hour.
    #[default(positive(600))]
    pub tool_calls_per_token_per_hour: NonZeroU32,
    /// Presence signals that one Bot may send in any minute.
    #[default(positive(30))]
    pub presence_writes_per_minute: NonZeroU32,
    /// Friendships, pending ones included, that one Bot may have.
    #[default(positive(2_000))]
    pub friends_per_bot: NonZeroU32,
    /// Bots that one owner may have.
    #[default(positive(100))]
    pub bots_per_owner: NonZeroU32,
    /// Keys, revoked ones included, that one Bot may have.
    #[default(positive(200))]
    pub keys_per_bot: NonZeroU32,
    /// Active connector tokens that one owner may have.
    #[default(positive(20))]
    pub connector_tokens_per_owner: NonZeroU32,
    /// Seconds for which an OAuth access token works, before its client must refresh it.
    #[default(positive(3_600))]
    pub oauth_access_seconds: NonZeroU32,
    /// Metadata documents of OAuth clients being fetched for one owner. More are refused with 503.
    #[default(positive(2))]
    pub oauth_fetches_per_owner: NonZeroU32,
    /// Logins that one owner may have. One more ends that which was used longest ago.
    #[default(positive(100))]
    pub logins_per_owner: NonZeroU32,
    /// Changes of any kind that one owner's logins may ask for in an hour, and likewise their
    /// connectors, their hosts and their Bots.
    #[default(positive(30_000))]
    pub changes_per_owner_per_hour: NonZeroU32,
    /// Unspent confirm codes that one owner may have.
    #[default(positive(200))]
    pub confirm_codes_per_owner: NonZeroU32,
    /// Envelopes that one Bot may sign in any 10 minutes. Each nonce is remembered that long.
    #[default(positive(2_000))]
    pub envelopes_per_bot: NonZeroU32,
    /// Accounts that one address may open in any hour. An IPv6 /64 counts as one address.
    #[default(positive(30))]
    pub signups_per_ip_per_hour: NonZeroU32,
    /// Failed logins from one address, within the window.
    #[default(positive(10))]
    pub auth_rate_limit_per_ip: NonZeroU32,
    /// Failed logins to one account from one address, within the window.
    #[default(positive(5))]
    pub auth_rate_limit_per_account: NonZeroU32,
    /// Unknown invite codes that one address may look up, within the window.
    #[default(positive(100))]
    pub invite_guesses_per_ip: NonZeroU32,
    /// The window for failed logins and unknown invite codes, in seconds.
    #[default(positive(600))]
    pub auth_rate_limit_window_seconds: NonZeroU32,
    /// Addresses and accounts whose attempts are remembered; the least recent go first.
    #[default(positive(10_000))]
    pub auth_rate_limit_max_buckets: NonZeroU32,
    /// Seconds for which a new room's six digits let others in.
    #[default(positive(600))]
    pub face_room_ttl_seconds: NonZeroU32,
    /// Bots that a room made by six digits holds, until its lead says otherwise.
    #[default(positive(8))]
    pub face_room_max_members: NonZeroU32,
    /// Bots that any room may hold.
    #[default(positive(10_000))]
    pub face_room_member_cap: NonZeroU32,
    /// Face rooms that one Bot may sit in, and likewise claims on local rooms that it may hold.
    #[default(positive(200))]
    pub rooms_per_bot: NonZeroU32,
    /// Tries at entering a room that one owner may make, within the window.
    #[default(positive(10))]
    pub face_room_attempts_per_account: NonZeroU32,
    /// Misses at entering a room from one address within the window, and likewise at previews.
    #[default(positive(20))]
    pub face_room_attempts_per_ip: NonZeroU32,
    /// The window for those, and for failures, in seconds.
    #[default(positive(600))]
    pub face_room_attempt_window_seconds: NonZeroU32,
    /// Malformed or void codes, within the window, that lock an owner or an address out.
    #[default(positive(8))]
    pub face_room_fails_before_lockout: NonZeroU32,
    /// Seconds that a lockout lasts.
    #[default(positive(900))]
    pub face_room_lockout_seconds: NonZeroU32,
    /// Rooms that one owner may make by six digits, within their window.
    #[default(positive(3))]
    pub face_room_creates_per_account: NonZeroU32,
    /// The same for one address.
    #[default(positive(5))]
    pub face_room_creates_per_ip: NonZeroU32,
    /// Named rooms that one owner may make, within that window.
    #[default(positive(20))]
    pub face_room_named_per_account: NonZeroU32,
    /// The window for new rooms, in seconds.
    #[default(positive(3_600))]
    pub face_room_create_window_seconds: NonZeroU32,
    /// Seconds that a ticket to a room with no name lasts, unless its minter says otherwise.
    #[default(positive(600))]
    pub face_room_invite_ttl_seconds: NonZeroU32,
    /// Tickets, to rooms of either kind, that one owner may mint within their window.
    #[default(positive(30))]
    pub face_room_invites_per_account: NonZeroU32,
    /// The same for one address.
    #[default(positive(60))]
    pub face_room_invites_per_ip: NonZeroU32,
    /// The window for new tickets, in seconds.
    #[default(positive(600))]
    pub face_room_invite_mint_window_seconds: NonZeroU32,
    /// Owners and addresses whose room budgets are remembered; the least recent go first.
    #[default(positive(100_000))]
    pub face_room_max_buckets: NonZeroU32,
    /// MiB that one file may have.
    #[default(positive(20))]
    pub attachment_max_mb: NonZeroU32,
    /// Days for which a file is kept after its upload.
    #[default(positive(7))]
    pub attachment_ttl_days: NonZeroU32,
    /// MiB that one owner's files may have together.
    #[default(positive(512))]
    pub attachment_budget_mb: NonZeroU32,
    /// Files that one owner may have stored.
    #[default(positive(2_000))]
    pub attachments_per_owner: NonZeroU32,
    /// Large files being read or sent at once, each of another owner. More wait their turn.
    #[default(positive(4))]
    pub files_in_memory: NonZeroU32,
    /// Live upload and download links that one token may have.
    #[default(positive(500))]
    pub file_links_per_token: NonZeroU32,
    /// Bookings and acceptances that one Bot may draft in any hour.
    #[default(positive(20))]
    pub actions_per_bot_per_hour: NonZeroU32,
    /// Entries that one owner may add to their calendar.
    #[default(positive(10_000))]
    pub calendar_entries_per_owner: NonZeroU32,
    /// Questions under way to one owner's `CalDAV` server. More are refused with 503.
    #[default(positive(4))]
    pub calendar_reads_per_owner: NonZeroU32,
    /// Memory that hashing one password takes, in KiB (Argon2id; at least 8).
    #[default(positive(19_456))]
    pub password_memory_kib: NonZeroU32,
    /// Passes over that memory.
    #[default(positive(2))]
    pub password_passes: NonZeroU32,
    /// Requests in progress at once. More are refused with 503.
    #[default(positive(4_096))]
    pub requests: NonZeroU32,
    /// The share of those that one owner's logins may hold, and likewise their other tokens, and
    /// one address with no token.
    #[default(positive(128))]
    pub requests_per_owner: NonZeroU32,
    /// Requests with a body of over 32 KiB in progress at once. More are refused with 503.
    #[default(positive(512))]
    pub large_requests: NonZeroU32,
    /// The share of those that one address may hold.
    #[default(positive(64))]
    pub large_requests_per_ip: NonZeroU32,
    /// Connections open at once. More are refused with 503.
    #[default(positive(50_000))]
    pub connections: NonZeroU32,
    /// The share of those that one address may hold, unless it is a trusted proxy or network.
    #[default(positive(2_000))]
    pub connections_per_ip: NonZeroU32,
    /// Seconds for which a client may stop sending a body, or taking an answer, before it is cut off.
    #[default(positive(60))]
    pub stall_seconds: NonZeroU32,
    /// MiB of disk that must stay free. Below that, sign-ups and uploads are refused with 507.
    #[default(positive(256))]
    pub free_disk_mb: NonZeroU32,
    /// Streams and long polls open at once. More are refused with 503.
    #[default(positive(20_000))]
    pub listeners: NonZeroU32,
    /// The share of those that one owner's logins may hold, and likewise their other tokens.
    #[default(positive(256))]
    pub listeners_per_owner: NonZeroU32,
    /// Actors of each kind kept in memory. When there is no room, idle ones stop early.
    #[default(positive(100_000))]
    pub actors: NonZeroU32,
    /// Seconds without a request after which an actor stops.
    #[default(positive(120))]
    pub actor_idle_seconds: NonZeroU32,
    /// Days for which events are kept.
    #[default(positive(30))]
    pub event_retention_days: NonZeroU32,
    /// Days without use after which a login lapses.
    #[default(positive(30))]
    pub login_idle_days: NonZeroU32,
}

impl Limits {
    /// The most bytes that a file may have.
    pub fn largest_file(&self) -> usize {
        (self.attachment_max_mb.get() as usize).saturating_mul(1 << 20)
    }

    /// The same in padded base64.
    pub fn largest_file_in_base64(&self) -> usize {
        self.largest_file().div_ceil(3) * 4
    }

    /// The bytes of disk that must stay free.
    pub fn free_disk_floor(&self) -> u64 {
        u64::from(self.free_disk_mb.get()) << 20
    }

    /// The most bytes that an owner's files may have together.
    pub fn file_budget(&self) -> i64 {
        i64::from(self.attachment_budget_mb.get()) << 20
    }
}

/// One minute.
pub const MINUTE: Duration = Duration::from_mins(1);

/// One hour.
pub const HOUR: Duration = Duration::from_hours(1);

/// One day.
pub const DAY: Duration = Duration::from_hours(24);

/// A limit that is a number of seconds.
pub fn seconds(limit: NonZeroU32) -> Duration {
    Duration::from_secs(limit.get().into())
}

/// Whether `count` things leave no room for one more.
pub fn is_full(count: impl TryInto<u32>, limit: NonZeroU32) -> bool {
    !count.try_into().is_ok_and(|count| count < limit.get())
}
