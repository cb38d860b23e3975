//! What no caller may do, and what no other owner may see.
