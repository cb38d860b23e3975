"""Every operation, a file for each subject, beside the makers of the things that it names."""

from . import (
    accounts,
    bots,
    calendar,
    cards,
    chats,
    federation,
    files,
    friends,
    letters,
    local_rooms,
    memories,
    oauth,
    push,
    rooms,
    visitors,
)

SUBJECTS = (
    accounts,
    oauth,
    bots,
    friends,
    chats,
    cards,
    rooms,
    local_rooms,
    files,
    push,
    calendar,
    letters,
    federation,
    memories,
    visitors,
)
OPERATIONS = [operation for subject in SUBJECTS for operation in subject.OPERATIONS]
