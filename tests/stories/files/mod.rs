//! Files that go with lines.

mod budget;
mod deleting;
mod expiry;
mod large;
mod lines;
mod links;
mod names;
mod office;
mod reading;
mod samples;
mod scene;
mod sealing;
mod signing;
mod tools;
mod types;
mod uploading;
