//! The short way to canonical JSON, for what is already canonical but for the order of its names.
//!
//! That is nearly all that is signed, and sorting it takes a fraction of the time of `serde_jcs`.
//! Whatever RFC 8785 has more to say about is left to that: fractions, large numbers, `\u` escapes,
//! and names that are not plain ASCII.

/// Integers of up to this many digits are exact as doubles.
const EXACT_DIGITS: usize = 15;

const DEEPEST: u8 = 128;

/// The canonical form of valid `json`, if it is plain.
pub fn sorted(json: &[u8]) -> Option<Vec<u8>> {
    let mut sorter = Sorter { unread: json, out: Vec::with_capacity(json.len()) };
    sorter.value(0)?;
    sorter.unread.is_empty().then_some(sorter.out)
}

struct Sorter<'a> {
    unread: &'a [u8],
    out: Vec<u8>,
}

impl<'a> Sorter<'a> {
    fn value(&mut self, depth: u8) -> Option<()> {
        match self.unread.first().filter(|_| depth < DEEPEST)? {
            b'{' => self.object(depth),
            b'[' => self.list(b']', |sorter| sorter.value(depth + 1)),
            b'"' => self.string().map(drop),
            _ => self.scalar(),
        }
    }

    /// Copies the members as they come, and then writes them again in order.
    fn object(&mut self, depth: u8) -> Option<()> {
        let (inside, mut members) = (self.out.len() + 1, Vec::with_capacity(16));
        self.list(b'}', |sorter| {
            let start = sorter.out.len() - inside;
            let name = sorter.string().filter(|name| name.is_ascii() && !name.contains(&b'\\'))?;
            sorter.expect(b':')?;
            sorter.value(depth + 1)?;
            members.push((name, start..sorter.out.len() - inside));
            Some(())
        })?;
        if members.is_sorted_by(|a, b| a.0 < b.0) {
            return Some(());
        }
        members.sort_unstable_by_key(|(name, _)| *name);
        if members.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return None;
        }
        let unsorted = self.out.split_off(inside);
        for (_, member) in members {
            self.out.extend((self.out.len() > inside).then_some(b','));
            self.out.extend_from_slice(&unsorted[member]);
        }
        self.out.push(b'}');
        Some(())
    }

    /// Copies an opening bracket, and items between commas up to `end`.
    fn list(&mut self, end: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.copy(1);
        while self.expect(end).is_none() {
            item(self)?;
            self.expect(b',');
        }
        Some(())
    }

    /// Copies a string, and returns what stands between its quotes.
    fn string(&mut self) -> Option<&'a [u8]> {
        let (text, mut end) = (self.unread.strip_prefix(b"\"")?, 0);
        loop {
            end += memchr::memchr2(b'"', b'\\', &text[end..])?;
            match text[end..] {
                [b'"', ..] => break,
                [_, b'"' | b'\\' | b'b' | b'f' | b'n' | b'r' | b't', ..] => end += 2,
                _ => return None,
            }
        }
        self.copy(end + 2);
        Some(&text[..end])
    }

    fn scalar(&mut self) -> Option<()> {
        let scalar = self.unread.split(|byte| b",]}".contains(byte)).next()?;
        let digits = scalar.strip_prefix(b"-").unwrap_or(scalar);
        let is_exact = (1..=EXACT_DIGITS).contains(&digits.len())
            && digits.iter().all(u8::is_ascii_digit)
            && scalar != b"-0";
        (is_exact || matches!(scalar, b"true" | b"false" | b"null"))
            .then(|| self.copy(scalar.len()))
    }

    /// Copies `byte`, if it comes next.
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.unread.first() == Some(&byte)).then(|| self.copy(1))
    }

    fn copy(&mut self, length: usize) {
        let (copied, rest) = self.unread.split_at(length);
        self.out.extend_from_slice(copied);
        self.unread = rest;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
    use serde_json::{Value, json};

    use super::sorted;

    fn text(rng: &mut StdRng) -> String {
        let plain = ["a", "b", "B", "ab", "_", " ", "!", ",", ":", "{", "]", "/", "1", "\u{7f}"];
        let odd = ["\"", "\\", "\n", "\u{8}", "\u{1f}", "é", "Ａ", "😀", "\\u0041", "\u{2028}"];
        let piece = |_| {
            let pieces: &[&str] = if rng.random_ratio(9, 10) { &plain } else { &odd };
            *pieces.choose(rng).unwrap()
        };
        (0..2).map(piece).collect::<String>().chars().skip(rng.random_range(0..2)).collect()
    }

    fn value(rng: &mut StdRng, depth: u8) -> Value {
        let length = rng.random_range(0..5);
        match rng.random_range(0..if depth == 0 { 6 } else { 10 }) {
            0 => json!([null, true, false, 0, -0.0, 1.0, 1e21, 0.5])[rng.random_range(0..8)].take(),
            1 => (rng.random::<i64>() >> rng.random_range(0..64)).into(),
            2..6 => text(rng).into(),
            6 => (0..length).map(|_| value(rng, depth - 1)).collect(),
            _ => (0..length).map(|_| (text(rng), value(rng, depth - 1))).collect(),
        }
    }

    #[test]
    fn whatever_it_takes_comes_out_as_from_serde_jcs() {
        let (mut rng, mut taken) = (StdRng::seed_from_u64(8785), 0);
        for _ in 0..20_000 {
            let value = value(&mut rng, 3);
            if let Some(bytes) = sorted(value.to_string().as_bytes()) {
                assert_eq!(bytes, serde_jcs::to_vec(&value).unwrap(), "{value}");
                taken += 1;
            }
        }
        assert!((10_000..19_000).contains(&taken), "{taken}");
    }

    #[test]
    fn it_leaves_other_spellings_alone() {
        let deep = "[".repeat(200) + &"]".repeat(200);
        let spellings =
            [r#"{"a":1,"a":2}"#, r#"{"a": 1}"#, "[1 ,2]", "[] ", r#""\/""#, "-0", "1e2", &deep];
        for json in spellings {
            assert_eq!(sorted(json.as_bytes()), None, "{json}");
        }
    }
}
