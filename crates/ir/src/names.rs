use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

id! {
    /// An interned string. LLVM's names and strings are bytes, not always UTF-8.
    Name
}

#[derive(Clone, Default)]
pub struct Names {
    bytes: Vec<u8>,
    spans: Vec<(u32, u32)>,
    table: HashTable<(Key, Name)>,
}

impl Names {
    #[inline]
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        let (text, key) = (text.as_ref(), Key::of(text.as_ref()));
        self.find(text, key).unwrap_or_else(|| self.add(text, key))
    }

    fn add(&mut self, text: &[u8], key: Key) -> Name {
        let name = Name(self.spans.len() as u32);
        self.spans.push((self.bytes.len() as u32, text.len() as u32));
        self.bytes.extend_from_slice(text);
        self.table.insert_unique(key.hash(), (key, name), |&(key, _)| key.hash());
        name
    }

    pub fn get(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.find(text.as_ref(), Key::of(text.as_ref()))
    }

    /// The name for a message.
    pub fn text(&self, name: Name) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self[name])
    }

    #[inline]
    fn find(&self, text: &[u8], key: Key) -> Option<Name> {
        let is_same = |&(other, name): &_| other == key && (text.len() <= Key::SHORT || &self[name] == text);
        self.table.find(key.hash(), is_same).map(|&(_, name)| name)
    }
}

/// A short text itself, behind a set bit, or a longer one's hash. Most names are short, and so need no comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u64);

impl Key {
    const SHORT: usize = 7;

    #[inline]
    fn of(text: &[u8]) -> Self {
        if text.len() <= Self::SHORT {
            Self(text.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)))
        } else {
            Self(FxBuildHasher.hash_one(text) | 1 << 63)
        }
    }

    /// The table reads both ends of a hash, and in Wasm the hasher fills only the lower half.
    #[inline]
    fn hash(self) -> u64 {
        let half = u64::from(FxBuildHasher.hash_one(self.0) as u32);
        half << 32 | half
    }
}

impl Index<Name> for Names {
    type Output = [u8];

    #[inline]
    fn index(&self, name: Name) -> &[u8] {
        let (start, len) = self.spans[name.0 as usize];
        &self.bytes[start as usize..][..len as usize]
    }
}
