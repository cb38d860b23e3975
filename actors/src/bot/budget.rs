//! A Bot's hourly budget of lines, which chats and rooms share.

use std::{cell::RefCell, num::NonZeroU32, rc::Rc};

use crate::{
    policy::{limits::HOUR, window::Window},
    wire::{
        error::{Code, Result},
        time::Timestamp,
    },
};

/// It is shared with the lines in flight, which give back their share if they are refused.
pub(super) struct Budget(Rc<RefCell<Window>>);

/// One line's share, if there was one left.
pub(super) struct Share(Option<(Rc<RefCell<Window>>, Timestamp)>);

impl Budget {
    pub fn new(spent: Vec<Timestamp>) -> Self {
        Self(Rc::new(Window::new(HOUR, spent).into()))
    }

    pub fn take(&self, limit: NonZeroU32, now: Timestamp) -> Share {
        let mut window = self.0.borrow_mut();
        Share(window.wait(limit, now).is_none().then(|| {
            window.spend(now);
            (self.0.clone(), now)
        }))
    }
}

impl Share {
    pub fn was_left(&self) -> bool {
        self.0.is_some()
    }

    /// Passes on the line's `outcome`. Unless the line may have been stored, the share goes back.
    pub fn settle<T>(self, outcome: Result<T>) -> Result<T> {
        if let (Some((window, at)), Err(error)) = (self.0, &outcome)
            && error.code() != Code::InternalError
        {
            window.borrow_mut().refund(at);
        }
        outcome
    }
}
