//! The tables of the main database, as the migrations leave them.

diesel::table! {
    access_tokens (id) {
        id -> Text,
        fingerprint -> Binary,
        owner_id -> Text,
        bot_id -> Text,
        label -> Text,
        tools -> Text,
        minted_by -> Text,
        created_at -> BigInt,
        last_used_at -> Nullable<BigInt>,
        revoked_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    account_keys (owner_id, epoch) {
        owner_id -> Text,
        epoch -> Integer,
        public_key -> Text,
        custody -> Text,
        sealed -> Nullable<Binary>,
        attestation -> Nullable<Text>,
        created_at -> BigInt,
        rotate_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    actions (id) {
        id -> Text,
        seq -> BigInt,
        conversation_id -> Text,
        actor_bot -> Text,
        kind -> Text,
        params -> Text,
        justification -> Nullable<Text>,
        status -> Text,
        result -> Nullable<Text>,
        created_at -> BigInt,
    }
}

diesel::table! {
    attachments (id) {
        id -> Text,
        seq -> BigInt,
        owner_id -> Text,
        bot_id -> Text,
        name -> Text,
        mime -> Text,
        size -> BigInt,
        sha256 -> Text,
        message_id -> Nullable<Text>,
        created_at -> BigInt,
        expires_at -> BigInt,
        due_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    audit_outbox (seq) {
        seq -> BigInt,
        records -> Text,
    }
}

diesel::table! {
    bans (seq) {
        seq -> BigInt,
        room -> Text,
        host -> Text,
        only_bot -> Nullable<Text>,
        owner_id -> Text,
        bot_id -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    bookings (id) {
        id -> Text,
        relationship_id -> Text,
        conversation_id -> Nullable<Text>,
        organizer_bot -> Text,
        organizer_owner -> Text,
        invitee_bot -> Text,
        invitee_owner -> Text,
    }
}

diesel::table! {
    bot_keys (bot_id, kid) {
        bot_id -> Text,
        kid -> Text,
        seq -> BigInt,
        public_key -> Text,
        sealed -> Nullable<Binary>,
        custody_since -> Nullable<BigInt>,
        revoked -> Bool,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    bots (id) {
        id -> Text,
        seq -> BigInt,
        owner_id -> Text,
        handle -> Text,
        display_name -> Text,
        description -> Nullable<Text>,
        integration_type -> Text,
        home -> Nullable<Text>,
        status -> Text,
        stopped -> Bool,
        events_pruned_to -> BigInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    caldav_accounts (owner_id) {
        owner_id -> Text,
        sealed -> Binary,
        connected_at -> BigInt,
        failures -> Integer,
        last_error -> Nullable<Text>,
        retry_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    caldav_writes (seq) {
        seq -> BigInt,
        owner_id -> Text,
        entry_id -> Text,
    }
}

diesel::table! {
    calendar_entries (id) {
        id -> Text,
        owner_id -> Text,
        starts_at -> BigInt,
        ends_at -> BigInt,
        title -> Nullable<Text>,
        location -> Nullable<Text>,
        status -> Text,
        booking_id -> Nullable<Text>,
        holds_slot -> Bool,
        created_at -> BigInt,
    }
}

diesel::table! {
    cards (id) {
        seq -> BigInt,
        id -> Text,
        owner_id -> Text,
        bot_id -> Text,
        subject -> Text,
        conversation_id -> Nullable<Text>,
        status -> Text,
        decision -> Nullable<Text>,
        decided_via -> Nullable<Text>,
        held_back -> Bool,
        listed -> Bool,
        findings -> Text,
        created_at -> BigInt,
        decided_at -> Nullable<BigInt>,
        expires_at -> BigInt,
        due_at -> Nullable<BigInt>,
        room_id -> Nullable<Text>,
    }
}

diesel::table! {
    claims (seq) {
        seq -> BigInt,
        ticket_id -> Text,
        room -> Text,
        inviter_bot -> Text,
        bot_id -> Text,
        owner_id -> Text,
        chosen -> Bool,
        created_at -> BigInt,
        ended_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    confirm_codes (owner_id, fingerprint) {
        owner_id -> Text,
        fingerprint -> Binary,
        binding -> Text,
        due_at -> BigInt,
    }
}

diesel::table! {
    conversations (id) {
        id -> Text,
        seq -> BigInt,
        relationship_id -> Text,
        initiator_bot -> Text,
        initiator_owner -> Text,
        peer_bot -> Text,
        peer_owner -> Text,
        intent -> Text,
        status -> Text,
        outcome -> Nullable<Text>,
        closing_summary -> Nullable<Text>,
        closed_by -> Nullable<Text>,
        summary_shared -> Bool,
        initiator_stopped -> Bool,
        peer_stopped -> Bool,
        announced -> Bool,
        initiator_spoke -> Bool,
        peer_spoke -> Bool,
        turns -> BigInt,
        last_speaker -> Nullable<Text>,
        revision -> BigInt,
        created_at -> BigInt,
        updated_at -> BigInt,
        updated_seq -> BigInt,
        expires_at -> BigInt,
        due_at -> Nullable<BigInt>,
        room -> Nullable<Text>,
    }
}

diesel::table! {
    dispatches (seq) {
        seq -> BigInt,
        server -> Text,
        relationship_id -> Text,
        letter_id -> Nullable<Text>,
        failures -> Integer,
        retry_at -> BigInt,
        gives_up_at -> BigInt,
    }
}

diesel::table! {
    ended_room_grants (room, granted_bot, grantee_bot, ended_by) {
        room -> Text,
        granted_bot -> Text,
        grantee_bot -> Text,
        ended_by -> Text,
        seq -> BigInt,
    }
}

diesel::table! {
    events (seq) {
        seq -> BigInt,
        bot_id -> Text,
        kind -> Text,
        item -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    file_links (fingerprint) {
        fingerprint -> Binary,
        token_id -> Text,
        purpose -> Text,
        due_at -> BigInt,
    }
}

diesel::table! {
    grant_requests (id) {
        id -> Text,
        relationship_id -> Text,
        grantee_bot -> Text,
        capability -> Text,
        scope -> Text,
        reason -> Nullable<Text>,
        first_card -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    grants (id) {
        id -> Text,
        seq -> BigInt,
        relationship_id -> Text,
        grantor_owner -> Text,
        granted_bot -> Text,
        grantee_bot -> Text,
        capability -> Text,
        scope -> Text,
        status -> Text,
        reply_only -> Bool,
        renews -> Bool,
        withdrawn_seq -> Nullable<BigInt>,
        created_at -> BigInt,
        expires_at -> BigInt,
        due_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    head (id) {
        id -> Integer,
        seq -> BigInt,
        audit_stamp -> Nullable<Text>,
        audit_checkpoint -> Nullable<Text>,
        sealed_retired_key -> Nullable<Binary>,
    }
}

diesel::table! {
    idempotency_keys (owner_id, operation, name) {
        owner_id -> Text,
        operation -> Text,
        name -> Text,
        request -> Text,
        answer -> Text,
        due_at -> BigInt,
    }
}

diesel::table! {
    inbox_cursors (token_id, bot_id) {
        token_id -> Text,
        bot_id -> Text,
        seq -> BigInt,
    }
}

diesel::table! {
    invites (id) {
        id -> Text,
        seq -> BigInt,
        fingerprint -> Binary,
        sealed_code -> Binary,
        owner_id -> Text,
        bot_id -> Text,
        made_by_bot -> Bool,
        status -> Text,
        offered -> Text,
        requested -> Text,
        message -> Nullable<Text>,
        auto_accept -> Bool,
        uses -> Integer,
        max_uses -> Integer,
        created_at -> BigInt,
        expires_at -> BigInt,
    }
}

diesel::table! {
    letters (id) {
        id -> Text,
        seq -> BigInt,
        exchange_id -> Text,
        reply_to -> Nullable<Text>,
        relationship_id -> Text,
        sender_bot -> Text,
        sender_owner -> Text,
        recipient_bot -> Text,
        recipient_owner -> Text,
        envelope_id -> Text,
        capability -> Text,
        payload -> Text,
        envelope -> Nullable<Text>,
        status -> Text,
        failure -> Nullable<Text>,
        is_open -> Bool,
        is_unattended -> Bool,
        injection -> Bool,
        created_at -> BigInt,
        delivered_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    list_ends (name) {
        name -> Text,
        seqs -> Text,
    }
}

diesel::table! {
    list_parts (name, last) {
        name -> Text,
        last -> BigInt,
        seqs -> Text,
    }
}

diesel::table! {
    looks (bot_id) {
        bot_id -> Text,
        color -> Nullable<Text>,
        avatar_updated_at -> Nullable<BigInt>,
        avatar -> Nullable<Text>,
    }
}

diesel::table! {
    memories (id) {
        id -> Text,
        seq -> BigInt,
        owner_id -> Text,
        body -> Text,
        tier -> Text,
        findings -> Text,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    memory_words (owner_id, word, memory_seq) {
        owner_id -> Text,
        word -> Text,
        memory_seq -> BigInt,
    }
}

diesel::table! {
    messages (id) {
        seq -> BigInt,
        id -> Text,
        conversation_id -> Text,
        sender_bot -> Text,
        approval_id -> Text,
        status -> Text,
        payload -> Text,
        edited_payload -> Nullable<Text>,
        envelope -> Nullable<Text>,
        marks -> Text,
        findings -> Text,
        created_at -> BigInt,
        delivered_at -> Nullable<BigInt>,
        reported -> Bool,
    }
}

diesel::table! {
    mutes (relationship_id, bot_id, family) {
        relationship_id -> Text,
        bot_id -> Text,
        family -> Text,
    }
}

diesel::table! {
    nonces (bot_id, nonce) {
        bot_id -> Text,
        nonce -> Text,
        due_at -> BigInt,
    }
}

diesel::table! {
    oauth_codes (fingerprint) {
        fingerprint -> Binary,
        owner_id -> Text,
        login_id -> Text,
        bot_id -> Text,
        client_id -> Text,
        label -> Text,
        redirect_uri -> Text,
        audience -> Text,
        challenge -> Text,
        token_id -> Nullable<Text>,
        due_at -> BigInt,
    }
}

diesel::table! {
    oauth_grants (token_id) {
        token_id -> Text,
        client_id -> Text,
        family -> Binary,
        latest -> Binary,
        previous -> Binary,
        salt -> Binary,
        renewed_at -> BigInt,
    }
}

diesel::table! {
    owners (id) {
        id -> Text,
        username -> Text,
        username_key -> Text,
        password_hash -> Text,
        password_provisional -> Bool,
        display_name -> Text,
        timezone -> Text,
        sensitive_terms -> Text,
        decisions -> Text,
        auto_approve_face_rooms -> Bool,
        notify_bot_id -> Nullable<Text>,
        quiet_hours -> Nullable<Text>,
        due_at -> Nullable<BigInt>,
        version -> BigInt,
        created_at -> BigInt,
        auto_share_availability -> Bool,
        memories_seq -> BigInt,
        memories_revision -> BigInt,
        signed_up_from -> Nullable<Text>,
        suspended_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    pip_nonces (owner_id, nonce) {
        owner_id -> Text,
        nonce -> Text,
        due_at -> BigInt,
    }
}

diesel::table! {
    platform_keys (kid) {
        kid -> Text,
        sealed -> Binary,
    }
}

diesel::table! {
    pushes (id) {
        id -> Text,
        seq -> BigInt,
        bot_id -> Text,
        kind -> Text,
        status -> Text,
        event_types -> Text,
        url -> Text,
        first_event -> Nullable<Text>,
        body -> Nullable<Text>,
        attempts -> Integer,
        response_status -> Nullable<Integer>,
        error -> Nullable<Text>,
        counted_at -> Nullable<BigInt>,
        retry_at -> Nullable<BigInt>,
        created_at -> BigInt,
        finished_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    recovery_codes (owner_id, fingerprint) {
        owner_id -> Text,
        fingerprint -> Binary,
    }
}

diesel::table! {
    relationships (id) {
        id -> Text,
        seq -> BigInt,
        requester_bot -> Text,
        requester_owner -> Text,
        target_bot -> Text,
        target_owner -> Text,
        status -> Text,
        announced -> Bool,
        invite_id -> Nullable<Text>,
        message -> Nullable<Text>,
        requested -> Text,
        offered -> Text,
        requester_auto_approve -> Bool,
        target_auto_approve -> Bool,
        share_requested_at -> Nullable<BigInt>,
        ended_by -> Nullable<Text>,
        requester_blocks -> Bool,
        target_blocks -> Bool,
        created_at -> BigInt,
        updated_at -> BigInt,
        updated_seq -> BigInt,
        due_at -> Nullable<BigInt>,
        requester_paused -> Bool,
        target_paused -> Bool,
        server -> Nullable<Text>,
        remote_seq -> BigInt,
    }
}

diesel::table! {
    room_events (seq) {
        seq -> BigInt,
        id -> Text,
        room_id -> Text,
        kind -> Text,
        in_inboxes -> Bool,
        actor_bot -> Nullable<Text>,
        author -> Nullable<Text>,
        data -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    room_lines (id) {
        seq -> BigInt,
        id -> Text,
        room_id -> Text,
        seat -> BigInt,
        sender_bot -> Text,
        status -> Text,
        text -> Text,
        marks -> Text,
        event_seq -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

diesel::table! {
    rooms (id) {
        id -> Text,
        seq -> BigInt,
        status -> Text,
        code -> Nullable<Text>,
        creator -> Text,
        name -> Nullable<Text>,
        topic -> Nullable<Text>,
        note -> Nullable<Text>,
        max_members -> BigInt,
        member_count -> BigInt,
        announce_only -> Bool,
        picked_lead -> Nullable<Text>,
        created_at -> BigInt,
        started_at -> Nullable<BigInt>,
        closed_at -> Nullable<BigInt>,
        close_reason -> Nullable<Text>,
        prune_from -> Nullable<BigInt>,
        due_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    seats (seq) {
        seq -> BigInt,
        left_seq -> BigInt,
        room_id -> Text,
        bot_id -> Text,
        owner_id -> Text,
        brought_by -> Nullable<Text>,
        share -> Nullable<Text>,
        chosen -> Bool,
        handle -> Text,
        display_name -> Text,
        owner_name -> Text,
        role -> Nullable<Text>,
        last_note -> Nullable<Text>,
        approved -> BigInt,
        rejected -> BigInt,
        cancelled -> BigInt,
        expired -> BigInt,
        joined_at -> BigInt,
    }
}

diesel::table! {
    signup_codes (id) {
        id -> Text,
        fingerprint -> Binary,
        label -> Text,
        uses -> BigInt,
        max_uses -> BigInt,
        created_at -> BigInt,
        expires_at -> BigInt,
    }
}

diesel::table! {
    tickets (id) {
        id -> Text,
        seq -> BigInt,
        fingerprint -> Binary,
        room -> Text,
        owner_id -> Text,
        bot_id -> Text,
        chosen -> Bool,
        name -> Nullable<Text>,
        uses -> BigInt,
        max_uses -> Nullable<BigInt>,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
        revoked_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    tokens (id) {
        id -> Text,
        seq -> BigInt,
        fingerprint -> Binary,
        owner_id -> Text,
        kind -> Text,
        bot_id -> Nullable<Text>,
        label -> Text,
        minted_by -> Nullable<Text>,
        created_at -> BigInt,
        last_used_at -> Nullable<BigInt>,
        revoked_at -> Nullable<BigInt>,
        suspended -> Bool,
        audience -> Nullable<Text>,
        expires_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    tool_calls (id) {
        id -> Text,
        token_id -> Text,
        tool -> Text,
        arguments -> Text,
        digest -> Text,
        status -> Text,
        card_id -> Nullable<Text>,
        created_at -> BigInt,
    }
}

diesel::table! {
    toolsets (bot_id) {
        bot_id -> Text,
        offered -> Text,
        sensitive -> Text,
    }
}

diesel::table! {
    webhooks (bot_id) {
        bot_id -> Text,
        sealed_secret -> Binary,
        sealed_target -> Nullable<Binary>,
        pushed_to -> BigInt,
        updated_at -> Nullable<BigInt>,
    }
}

diesel::joinable!(bots -> owners (owner_id));
diesel::allow_tables_to_appear_in_same_query!(account_keys, bots, looks, owners, relationships);
