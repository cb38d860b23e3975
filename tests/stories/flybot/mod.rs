//! A client that behaves as FlyBot does.
