//! Invites, requests, grants and blocks.

mod scene;

mod blocks;
mod bot_requests;
mod grant_requests;
mod grants;
mod invites;
mod joins;
mod lapses;
mod lists;
mod remote_bots;
mod reply_only;
mod requests;
mod shares;
mod side_doors;
mod tools;
mod unfriending;
