//! The tables of the audit log, as the migrations leave them.

diesel::table! {
    audit_events (seq) {
        seq -> BigInt,
        id -> Text,
        ts -> Text,
        actor -> Text,
        action -> Text,
        subject -> Nullable<Text>,
        owners -> Text,
        data -> Text,
        prev_hash -> Text,
        hash -> Text,
    }
}

diesel::table! {
    audit_postings (topic, owner_id, first) {
        owner_id -> Text,
        topic -> Text,
        first -> BigInt,
        seqs -> Text,
    }
}

diesel::table! {
    audit_progress (id) {
        id -> Integer,
        outbox_seq -> BigInt,
        checkpoint -> Nullable<Text>,
    }
}

diesel::table! {
    audit_shared (seq) {
        seq -> BigInt,
        room_id -> Text,
        at -> BigInt,
        nth -> BigInt,
    }
}

diesel::table! {
    audit_shared_topics (topic, seq) {
        topic -> Text,
        seq -> BigInt,
        room_id -> Text,
        at -> BigInt,
    }
}

diesel::table! {
    audit_totals (owner_id) {
        owner_id -> Text,
        records -> BigInt,
    }
}
