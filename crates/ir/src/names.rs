use std::hash::Hasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

id! {
    /// An interned string. LLVM's names and strings are bytes, not always UTF-8.
    Name
}

#[derive(Clone, Default)]
pub struct Names {
    bytes: Vec<u8>,
    spans: Vec<(u32, u32)>,
    table: HashTable<(Name, u32)>,
}

impl Names {
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        let (text, hash) = (text.as_ref(), hash(text.as_ref()));
        self.find(text, hash).unwrap_or_else(|| self.add(text, hash))
    }

    fn add(&mut self, text: &[u8], hash: u32) -> Name {
        let name = Name(self.spans.len() as u32);
        self.spans.push((self.bytes.len() as u32, text.len() as u32));
        self.bytes.extend_from_slice(text);
        self.table.insert_unique(widen(hash), (name, hash), |&(_, hash)| widen(hash));
        name
    }

    pub fn get(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.find(text.as_ref(), hash(text.as_ref()))
    }

    /// The name for a message.
    pub fn text(&self, name: Name) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self[name])
    }

    fn find(&self, text: &[u8], hash: u32) -> Option<Name> {
        self.table
            .find(widen(hash), |&(name, other)| other == hash && &self[name] == text)
            .map(|&(name, _)| name)
    }
}

fn hash(text: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish() as u32
}

/// The table reads both ends of a hash. Keeping 32 bits of it saves hashing every name again on growth.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index<Name> for Names {
    type Output = [u8];

    #[inline]
    fn index(&self, name: Name) -> &[u8] {
        let (start, len) = self.spans[name.0 as usize];
        &self.bytes[start as usize..][..len as usize]
    }
}
