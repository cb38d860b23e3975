//! Invites, requests, grants and blocks.
