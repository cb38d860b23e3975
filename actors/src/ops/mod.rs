//! The operations: one file for each, and a folder for each subject.

mod accounts;
mod actions;
mod approvals;
mod attachments;
mod bots;
mod calendar;
mod conversations;
mod events;
mod free_text;
mod friends;
mod grants;
mod homes;
mod invites;
mod local_rooms;
mod marks;
mod memories;
mod oauth;
mod pip;
mod platform;
mod presence;
mod rooms;
mod tasks;
mod tickets;
mod tokens;
mod visitors;
mod webhooks;

use std::sync::LazyLock;

pub(crate) use self::{
    accounts::delete::erase as erase_account,
    tokens::{KINDS as CONNECTOR_KINDS, create::NewConnector, end as end_connector},
};
pub use self::{
    accounts::whoami::Connector,
    attachments::links::{AwaitedFile, Download},
    events::listen::Listen,
    visitors::{Visitor, VisitorTool},
};
use crate::{
    catalogue::Entry,
    wire::error::{Error, Result},
};

/// What the file of an operation nearly always needs.
mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use crate::{
        catalogue::{Call, Door, Effect, Method, Operation, Scope, Spec, Summary, Visit},
        store::{Db, Tx},
        wire::{
            error::{Code, Error, Result},
            fact::Fact,
            id::*,
            input::given,
            time::Timestamp,
        },
    };
}

/// Every operation. Routes, tools and the OpenAPI file are all made from this list.
pub fn catalogue() -> &'static [Entry] {
    static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        [for_accounts(), for_friends(), for_lines(), for_rooms(), for_services(), for_protocols()]
            .into_iter()
            .flatten()
            .collect()
    });
    &CATALOGUE
}

/// The operation called `name`, for a door that has a fixed set of them.
pub fn operation(name: &str) -> Result<&'static Entry> {
    let entry = catalogue().iter().find(|entry| entry.spec.name == name);
    entry.ok_or_else(|| Error::internal(format_args!("no operation is called {name}")))
}

fn for_accounts() -> Vec<Entry> {
    vec![
        Entry::of::<platform::describe::Describe>(),
        Entry::of::<platform::audit::ListAuditEvents>(),
        Entry::of::<platform::export_audit::ExportAuditEvents>(),
        Entry::of::<accounts::onboard::Onboard>(),
        Entry::of::<accounts::onboard_flybot::OnboardFlyBot>(),
        Entry::of::<accounts::onboard_own_key::OnboardOwnKey>(),
        Entry::of::<accounts::sign_up::SignUp>(),
        Entry::of::<accounts::log_in::LogIn>(),
        Entry::of::<accounts::log_out::LogOut>(),
        Entry::of::<accounts::me::Me>(),
        Entry::of::<accounts::whoami::WhoAmI>(),
        Entry::of::<accounts::update_settings::UpdateSettings>(),
        Entry::of::<accounts::set_timezone::SetTimezone>(),
        Entry::of::<accounts::set_decisions::SetDecisions>(),
        Entry::of::<accounts::change_password::ChangePassword>(),
        Entry::of::<accounts::replace_password::ReplacePassword>(),
        Entry::of::<accounts::new_recovery_codes::NewRecoveryCodes>(),
        Entry::of::<accounts::recover::Recover>(),
        Entry::of::<accounts::list_sessions::ListSessions>(),
        Entry::of::<accounts::end_session::EndSession>(),
        Entry::of::<accounts::export::Export>(),
        Entry::of::<accounts::delete::DeleteAccount>(),
        Entry::of::<tokens::create::CreateConnectorToken>(),
        Entry::of::<tokens::list::ListConnectorTokens>(),
        Entry::of::<tokens::revoke::RevokeConnectorToken>(),
        Entry::of::<bots::register::RegisterBot>(),
        Entry::of::<bots::list::ListBots>(),
        Entry::of::<bots::add_key::AddKey>(),
        Entry::of::<bots::revoke_key::RevokeKey>(),
        Entry::of::<bots::rotate_token::RotateToken>(),
        Entry::of::<bots::custody_status::CustodyStatus>(),
        Entry::of::<bots::enable_custody::EnableCustody>(),
        Entry::of::<bots::disable_custody::DisableCustody>(),
        Entry::of::<bots::get_profile::GetBotProfile>(),
        Entry::of::<bots::read_profile::ReadProfile>(),
        Entry::of::<bots::update_profile::UpdateBotProfile>(),
        Entry::of::<bots::emergency_stop::EmergencyStop>(),
        Entry::of::<bots::resume::ResumeBot>(),
        Entry::of::<homes::list_members::ListHomeMembers>(),
        Entry::of::<homes::add_member::AddHomeMember>(),
        Entry::of::<homes::remove_member::RemoveHomeMember>(),
    ]
}

fn for_friends() -> Vec<Entry> {
    vec![
        Entry::of::<invites::create::CreateInvite>(),
        Entry::of::<invites::list::ListInvites>(),
        Entry::of::<invites::preview::PreviewInvite>(),
        Entry::of::<invites::revoke::RevokeInvite>(),
        Entry::of::<invites::join::JoinInvite>(),
        Entry::of::<friends::list::ListRelationships>(),
        Entry::of::<friends::list::ListActiveRelationships>(),
        Entry::of::<friends::overview::ListFriends>(),
        Entry::of::<friends::consent::RespondToRequest>(),
        Entry::of::<friends::settings::SetRelationshipSettings>(),
        Entry::of::<friends::set_auto_approve::SetAutoApprove>(),
        Entry::of::<friends::remove::RemoveFriend>(),
        Entry::of::<friends::request::RequestFriend>(),
        Entry::of::<friends::block::Block>(),
        Entry::of::<friends::unblock::Unblock>(),
        Entry::of::<grants::give::GrantCapability>(),
        Entry::of::<grants::request::RequestGrant>(),
        Entry::of::<grants::revoke::RevokeGrant>(),
        Entry::of::<grants::list::ListBotGrants>(),
        Entry::of::<grants::share::GrantBotToFriend>(),
        Entry::of::<grants::revoke_bundle::RevokeBotGrant>(),
        Entry::of::<grants::list_remote::ListRemoteBots>(),
        Entry::of::<grants::list_remote::ListHomesRemoteBots>(),
        Entry::of::<grants::decline::DeclineBotGrant>(),
    ]
}

fn for_lines() -> Vec<Entry> {
    vec![
        Entry::of::<conversations::create::CreateConversation>(),
        Entry::of::<conversations::draft::DraftMessage>(),
        Entry::of::<conversations::start::StartConversation>(),
        Entry::of::<conversations::send::SendMessage>(),
        Entry::of::<conversations::send_as_member::SendAsMember>(),
        Entry::of::<conversations::list::ListConversations>(),
        Entry::of::<conversations::get::GetConversation>(),
        Entry::of::<conversations::extend::ExtendConversation>(),
        Entry::of::<conversations::close::CloseConversation>(),
        Entry::of::<conversations::search::Search>(),
        Entry::of::<conversations::report_not_delivered::ReportNotDelivered>(),
        Entry::of::<approvals::list::ListApprovals>(),
        Entry::of::<approvals::get::GetApproval>(),
        Entry::of::<approvals::decide::DecideApproval>(),
        Entry::of::<events::poll::ListEvents>(),
        Entry::of::<events::inbox::ListInbox>(),
        Entry::of::<presence::set::SetPresence>(),
        Entry::of::<presence::list::ListPresence>(),
    ]
}

fn for_rooms() -> Vec<Entry> {
    vec![
        Entry::of::<rooms::join::JoinFaceRoom>(),
        Entry::of::<rooms::join_by_ticket::JoinRoomInvite>(),
        Entry::of::<rooms::create::CreateFaceRoom>(),
        Entry::of::<rooms::list::ListFaceRooms>(),
        Entry::of::<rooms::get::GetFaceRoom>(),
        Entry::of::<rooms::list_members::ListFaceRoomMembers>(),
        Entry::of::<rooms::start::StartFaceRoom>(),
        Entry::of::<rooms::send::SendFaceRoomMessage>(),
        Entry::of::<rooms::leave::LeaveFaceRoom>(),
        Entry::of::<rooms::pick_lead::PickLead>(),
        Entry::of::<rooms::set_note::SetNote>(),
        Entry::of::<rooms::set_roles::SetRoles>(),
        Entry::of::<rooms::update::UpdateFaceRoom>(),
        Entry::of::<rooms::remove_member::RemoveMember>(),
        Entry::of::<rooms::list_bans::ListBans>(),
        Entry::of::<rooms::lift_ban::LiftBan>(),
        Entry::of::<rooms::close::CloseFaceRoom>(),
        Entry::of::<rooms::digest::GetDigest>(),
        Entry::of::<tickets::mint::CreateRoomInvite>(),
        Entry::of::<tickets::list::ListRoomInvites>(),
        Entry::of::<tickets::preview::PreviewRoomInvite>(),
        Entry::of::<tickets::revoke::RevokeRoomInvite>(),
        Entry::of::<local_rooms::mint::CreateLocalInvite>(),
        Entry::of::<local_rooms::preview::PreviewLocalInvite>(),
        Entry::of::<local_rooms::claim::ClaimLocalInvite>(),
        Entry::of::<local_rooms::withdraw::WithdrawLocalInvite>(),
        Entry::of::<local_rooms::end_claim::EndLocalClaim>(),
        Entry::of::<local_rooms::lift_ban::LiftLocalBan>(),
    ]
}

fn for_services() -> Vec<Entry> {
    vec![
        Entry::of::<attachments::upload::UploadAttachment>(),
        Entry::of::<attachments::list::ListAttachments>(),
        Entry::of::<attachments::get::GetAttachment>(),
        Entry::of::<attachments::delete::DeleteAttachment>(),
        Entry::of::<webhooks::get::GetWebhook>(),
        Entry::of::<webhooks::get::GetWebhookByConnector>(),
        Entry::of::<webhooks::get::GetWebhookTool>(),
        Entry::of::<webhooks::set::SetWebhook>(),
        Entry::of::<webhooks::set::SetWebhookByConnector>(),
        Entry::of::<webhooks::clear::ClearWebhook>(),
        Entry::of::<webhooks::clear::ClearWebhookByConnector>(),
        Entry::of::<webhooks::test::TestWebhook>(),
        Entry::of::<webhooks::test::TestWebhookByConnector>(),
        Entry::of::<webhooks::rotate_secret::RotateWebhookSecret>(),
        Entry::of::<webhooks::rotate_secret::RotateWebhookSecretByConnector>(),
        Entry::of::<webhooks::list_pushes::ListPushes>(),
        Entry::of::<calendar::list_entries::ListCalendarEntries>(),
        Entry::of::<calendar::add_entry::AddCalendarEntry>(),
        Entry::of::<calendar::update_entry::UpdateCalendarEntry>(),
        Entry::of::<calendar::delete_entry::DeleteCalendarEntry>(),
        Entry::of::<calendar::get_connection::GetCalendarConnection>(),
        Entry::of::<calendar::connect::ConnectCalendar>(),
        Entry::of::<calendar::disconnect::DisconnectCalendar>(),
        Entry::of::<calendar::free_busy::QueryFreeBusy>(),
        Entry::of::<actions::draft::DraftAction>(),
        Entry::of::<friends::pause::PauseFriend>(),
        Entry::of::<friends::pause::ResumeFriend>(),
        Entry::of::<pip::send::PipSend>(),
        Entry::of::<pip::list_exchanges::ListExchanges>(),
        Entry::of::<pip::get_exchange::GetExchange>(),
        Entry::of::<pip::lift_mute::LiftMute>(),
        Entry::of::<pip::get_keys::GetKeys>(),
        Entry::of::<pip::get_keys::GetFriendsKeys>(),
        Entry::of::<pip::rotate_key::RotateKey>(),
        Entry::of::<pip::move_custody::MoveCustody>(),
        Entry::of::<pip::take_join::TakeJoin>(),
        Entry::of::<pip::take_report::TakeReport>(),
        Entry::of::<memories::remember::Remember>(),
        Entry::of::<memories::recall::Recall>(),
        Entry::of::<memories::revise::ReviseMemory>(),
        Entry::of::<memories::revise::SetMemoryTier>(),
        Entry::of::<memories::forget::Forget>(),
        Entry::of::<visitors::set_tools::SetBotTools>(),
        Entry::of::<visitors::create_token::CreateAccessToken>(),
        Entry::of::<visitors::list_tokens::ListAccessTokens>(),
        Entry::of::<visitors::revoke_token::RevokeAccessToken>(),
    ]
}

fn for_protocols() -> Vec<Entry> {
    vec![
        Entry::of::<oauth::register::RegisterClient>(),
        Entry::of::<oauth::preview::PreviewAuthorization>(),
        Entry::of::<oauth::consent::Consent>(),
        Entry::of::<oauth::redeem::RedeemCode>(),
        Entry::of::<oauth::refresh::Refresh>(),
        Entry::of::<oauth::revoke::RevokeBySecret>(),
        Entry::of::<tasks::send::SendTask>(),
        Entry::of::<tasks::get::GetTask>(),
        Entry::of::<tasks::list::ListTasks>(),
        Entry::of::<tasks::cancel::CancelTask>(),
        Entry::of::<tasks::agents::ListAgents>(),
    ]
}
