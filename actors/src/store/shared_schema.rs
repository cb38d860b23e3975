//! The tables and columns that only PostgreSQL has.

use super::schema::attachments;

diesel::table! {
    head (id) {
        id -> Integer,
        seq -> BigInt,
        last_commit -> BigInt,
        last_unsettling -> BigInt,
        barred_before -> BigInt,
        cluster -> Nullable<BigInt>,
    }
}

diesel::table! {
    commits (number) {
        number -> BigInt,
        at -> BigInt,
        body -> Binary,
    }
}

diesel::table! {
    nodes (id) {
        id -> BigInt,
        lives_until -> BigInt,
        takes_calls -> Bool,
    }
}

diesel::table! {
    leases (partition) {
        partition -> Integer,
        node -> BigInt,
        fence -> BigInt,
    }
}

diesel::table! {
    ledgers (key) {
        key -> Binary,
        holder -> Nullable<BigInt>,
        held_until -> BigInt,
        kept_until -> BigInt,
        body -> Binary,
    }
}

diesel::table! {
    #[sql_name = "attachment_bytes"]
    bytes (id) {
        id -> Text,
        at -> BigInt,
        sealed -> Binary,
    }
}

diesel::allow_tables_to_appear_in_same_query!(attachments, bytes);
diesel::allow_tables_to_appear_in_same_query!(ledgers, nodes);
