//! Delivering a held line for a room, which its owner has approved.

use crate::{
    conversation::Edit,
    effects::cards::{self, Verdict},
    ops::prelude::*,
    outbound::{self, Broadcast, Wording},
    policy::reach,
    store::RoomLine,
    wire::views::Decided,
};

/// The line takes its place in the log now, and reaches whoever is seated now.
pub async fn release(
    cx: &Call,
    card: ApprovalId,
    line: RoomLineId,
    verdict: Verdict,
    edit: Option<Edit>,
) -> Result<Decided> {
    let read = cx.read(move |db, cx| {
        let (card, mut draft) = (db.get(card)?, db.get(line)?);
        // The end of a seat or of a room cancels its cards.
        cards::check_pending(&card, cx.now)?;
        draft.marks.mentions = outbound::seated(db, draft.room_id, &draft.marks.mentions)?;
        let seat = db
            .seat(draft.seat)?
            .ok_or_else(|| Error::internal(format_args!("{line} has no seat")))?;
        Ok((card.findings, draft, seat))
    });
    let (findings, draft, seat) = read.await?;
    let wording = edit
        .map_or_else(|| Ok(Wording::of(&draft, &findings)), |edit| edit.for_room(&draft.marks))?;
    let draft = RoomLine { marks: wording.marks.clone(), ..draft };
    let broadcast = Broadcast::prepare(&cx.services().platform_key, &seat, &draft, wording)?;

    cx.commit(move |tx, _| {
        let (card, mut draft) = (tx.get(card)?, draft.clone());
        cards::check_pending(&card, tx.now())?;
        reach::check_live(tx.bot_status(seat.bot_id)?)?;
        let room = outbound::confirm_seat(tx, &seat, &draft.marks.mentions)?;
        broadcast.write(tx, &room, &seat, &mut draft)?;
        tx.update(&draft)?;
        let mut decided = Decided::new(card.id, verdict.decision, card.subject, draft.status);
        decided.event_cursor = draft.event_seq;
        cards::decide(tx, card, &verdict, None).map(|()| decided)
    })
    .await
}
