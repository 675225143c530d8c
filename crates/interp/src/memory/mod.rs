//! Objects, each with bounds, a lifetime and an alignment.

mod typed;

use std::ops::Range;

use irpad_ir::arith::narrow;
use rustc_hash::FxHashMap;

use crate::choice::Choices;
use crate::stop::{Result, past_limit, undefined, unsupported};
use crate::{Object, Pointer, limits};

/// What is known of a byte beside its bits. These are flags, so that a run of bytes is summed up with `|`.
pub mod state {
    pub const DEFINED: u8 = 0;
    /// A byte of the address of an object.
    pub const ADDRESS: u8 = 1;
    /// The first such byte, which has an entry in [`super::Allocation::pointers`].
    pub const POINTER: u8 = 2 | ADDRESS;
    pub const UNDEF: u8 = 4;
    pub const POISON: u8 = 8;

    /// A byte of which a store set only so many low bits, below 8. It reads as poison.
    pub const fn partial(bits: u32) -> u8 {
        POISON | (bits as u8) << 4
    }

    /// The bits of a [`partial`] byte that were set. None for any other.
    pub const fn set_bits(state: u8) -> u8 {
        (1 << (state >> 4)) - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Writable,
    Constant,
    /// Outside its `llvm.lifetime` markers. It reads as poison.
    Dormant,
    /// A variable that another module defines.
    External,
    Function,
    Gone,
}

#[derive(Clone, Debug)]
pub struct Allocation {
    pub start: Pointer,
    pub status: Status,
    pub bytes: Vec<u8>,
    pub states: Vec<u8>,
    /// The pointers stored in it, by offset.
    pub pointers: FxHashMap<usize, Pointer>,
    /// The end of the furthest access so far.
    pub reached: usize,
    /// Whether it may be merged with an equal constant, as `unnamed_addr` allows.
    pub mergeable: bool,
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub big_endian: bool,
    pub pointer_bits: u32,
    /// Set when [`Self::read`] gives bytes that could as well be others.
    pub read_open_bytes: bool,
    objects: Vec<Allocation>,
    free_slots: Vec<u32>,
    /// Addresses with their slots, ascending. Entries of objects that are gone are dropped in batches.
    by_address: Vec<(u64, u32)>,
    next_address: u64,
    live_bytes: u64,
}

/// Left free after each object, so that a pointer just past it is in no other.
const GAP: u64 = 8;

impl Memory {
    pub fn new(big_endian: bool, pointer_bits: u32) -> Self {
        let (objects, free_slots, by_address) = Default::default();
        Self {
            big_endian,
            pointer_bits,
            read_open_bytes: false,
            objects,
            free_slots,
            by_address,
            next_address: 0x1_0000,
            live_bytes: 0,
        }
    }

    pub fn live_bytes(&self) -> u64 {
        self.live_bytes
    }

    /// Later objects lie at or above this address.
    pub fn skip_to(&mut self, address: u64) {
        self.next_address = self.next_address.max(address);
    }

    /// A new object with every byte in this state. Its address is no more aligned than was asked for.
    pub fn allocate(&mut self, object: Object, size: u64, align: u64, state: u8) -> Result<Pointer> {
        let live = self.objects.len() - self.free_slots.len();
        self.check_room(size)?;
        if live >= limits::LIVE_OBJECTS {
            return past_limit(limits::LIVE_OBJECTS, "live objects");
        }
        let base = self.take_addresses(size, align)?;
        let slot = self.free_slots.pop().unwrap_or(self.objects.len() as u32);
        let start = Pointer { object, offset: 0, slot, base };
        if slot as usize == self.objects.len() {
            let (bytes, states, pointers) = Default::default();
            self.objects.push(Allocation {
                start,
                status: Status::Gone,
                bytes,
                states,
                pointers,
                reached: 0,
                mergeable: false,
            });
        }
        let allocation = &mut self.objects[slot as usize];
        (allocation.start, allocation.status) = (start, Status::Writable);
        allocation.bytes.resize(size as usize, 0);
        allocation.states.resize(size as usize, state);
        self.by_address.push((base, slot));
        self.live_bytes += size;
        Ok(start)
    }

    /// Ends a live object, and hands its contents to a new one of another size without copying them.
    pub fn reallocate(&mut self, old: Pointer, size: u64, align: u64) -> Result<Pointer> {
        let old_size = self.objects[old.slot as usize].bytes.len() as u64;
        self.check_room(size.saturating_sub(old_size))?;
        // A new address is what ends the old pointers. Mostly it is only a little higher, lest addresses run out.
        let entry = self.by_address.partition_point(|&(base, _)| base < old.base);
        let room_end = self.by_address.get(entry + 1).map_or(self.next_address, |next| next.0);
        let mut base = old.base + 2 * align;
        if old.base.trailing_zeros() == align.trailing_zeros() && base + size + GAP <= room_end {
            self.by_address[entry].0 = base;
        } else {
            base = self.take_addresses(size + size / 2, align)?;
            self.by_address.push((base, old.slot));
        }
        let allocation = &mut self.objects[old.slot as usize];
        allocation.start.base = base;
        for (buffer, filler) in [(&mut allocation.bytes, 0), (&mut allocation.states, state::UNDEF)] {
            buffer.resize(size as usize, filler);
            buffer.shrink_to(4 * size as usize);
        }
        self.live_bytes = self.live_bytes - old_size + size;
        Ok(allocation.start)
    }

    fn check_room(&self, bytes: u64) -> Result<()> {
        if bytes > limits::MEMORY_BYTES - self.live_bytes {
            return past_limit(limits::MEMORY_BYTES >> 20, "MiB of memory");
        }
        Ok(())
    }

    /// Gives the first of them.
    fn take_addresses(&mut self, count: u64, align: u64) -> Result<u64> {
        let base = self.next_address.next_multiple_of(align) | align;
        if (base + count) >> self.pointer_bits.clamp(32, 62) != 0 {
            return past_limit(self.pointer_bits, "bits in an address");
        }
        if self.by_address.len() > 2 * (self.objects.len() - self.free_slots.len()) + 64 {
            self.by_address.retain(|&(base, slot)| self.objects[slot as usize].is_at(base));
        }
        self.next_address = base + count + GAP;
        Ok(base)
    }

    pub fn release(&mut self, pointer: Pointer) {
        let Some(allocation) = self.object_mut(pointer) else { return };
        let size = allocation.bytes.len();
        allocation.status = Status::Gone;
        // Small buffers stay with the slot, which spares most calls from allocating.
        for buffer in [&mut allocation.bytes, &mut allocation.states] {
            buffer.clear();
            buffer.shrink_to(64);
        }
        allocation.pointers.clear();
        allocation.pointers.shrink_to(4);
        self.live_bytes -= size as u64;
        self.free_slots.push(pointer.slot);
    }

    /// The object that a pointer was made from, while it lasts.
    #[inline]
    pub fn object(&self, pointer: Pointer) -> Option<&Allocation> {
        self.objects.get(pointer.slot as usize).filter(|allocation| allocation.is_at(pointer.base))
    }

    #[inline]
    pub fn object_mut(&mut self, pointer: Pointer) -> Option<&mut Allocation> {
        self.objects.get_mut(pointer.slot as usize).filter(|allocation| allocation.is_at(pointer.base))
    }

    pub fn set_status(&mut self, pointer: Pointer, status: Status) {
        let Some(object) = self.object_mut(pointer) else { return };
        object.status = status;
        if status == Status::Dormant {
            object.states.fill(state::POISON);
        }
    }

    /// Whether it does not depend on where objects lie if two pointers are equal.
    pub fn settles_equality(&self, a: Pointer, b: Pointer) -> bool {
        let is_placed = |pointer: Pointer| matches!(pointer.object, Object::None | Object::Buffer(_));
        // The object, if the pointer is at most `beyond` bytes past its last one. A function has no bytes.
        let around = |pointer: Pointer, beyond: u64| {
            let is_function =
                |object: &Allocation| object.bytes.is_empty() && object.status == Status::Function;
            let size = |object: &Allocation| object.extent() + u64::from(is_function(object));
            self.object(pointer).filter(|object| (pointer.offset as u64) < size(object) + beyond)
        };
        let is_own =
            |pointer| around(pointer, 0).is_some_and(|it| it.status != Status::Dormant && !it.mergeable);
        a.base == b.base
            || is_placed(a) && is_placed(b)
            || is_own(a) && is_own(b)
            || a.is_null() && around(b, 1).is_some()
            || b.is_null() && around(a, 1).is_some()
    }

    /// Gives a pointer that has no object the one at its address, if there is one.
    #[inline]
    pub fn resolve(&self, pointer: Pointer) -> Pointer {
        if pointer.object != Object::None {
            return pointer;
        }
        let address = pointer.address();
        let below = &self.by_address[..self.by_address.partition_point(|&(base, _)| base <= address)];
        let found = below.last().and_then(|&(base, slot)| {
            let allocation = &self.objects[slot as usize];
            let inside = allocation.is_at(base) && address - base <= allocation.bytes.len() as u64;
            inside.then(|| allocation.start.plus(address - base))
        });
        found.unwrap_or(pointer)
    }

    /// The object's slot and the bytes in it, if the access is allowed.
    #[inline]
    fn locate(&mut self, pointer: Pointer, size: u64, write: bool) -> Result<(usize, Range<usize>)> {
        let pointer = self.resolve(pointer);
        match self.permit(pointer, size, write) {
            Some((_, range)) => Ok((pointer.slot as usize, range)),
            None => self.refuse(pointer, size, write),
        }
    }

    #[inline(always)]
    fn permit(
        &mut self,
        pointer: Pointer,
        size: u64,
        write: bool,
    ) -> Option<(&mut Allocation, Range<usize>)> {
        let allocation = self.object_mut(pointer)?;
        let end = (pointer.offset as u64).saturating_add(size);
        let usable = allocation.status == Status::Writable
            || matches!(allocation.status, Status::Constant | Status::Dormant) && !write;
        if !usable || end > allocation.bytes.len() as u64 {
            return None;
        }
        allocation.reached = allocation.reached.max(end as usize);
        Some((allocation, pointer.offset as usize..end as usize))
    }

    #[cold]
    fn refuse<T>(&self, pointer: Pointer, size: u64, write: bool) -> Result<T> {
        let access = format!("{} of {}", if write { "write" } else { "read" }, bytes(size));
        let found = self.object(pointer).map(|allocation| (allocation.status, allocation.bytes.len() as u64));
        undefined(match (pointer.object, found) {
            (Object::None, _) if pointer.offset == 0 => format!("{access} through a null pointer"),
            (Object::None, _) => format!("{access} at address {:#x}, where no object is", pointer.offset),
            (Object::Heap | Object::Buffer(_), None) => format!("{access} in memory that was freed"),
            (_, None | Some((Status::Dormant, _))) => format!("{access} in an alloca outside its lifetime"),
            (_, Some((Status::External, _))) => return unsupported("a variable that has no definition here"),
            (_, Some((Status::Function, _))) => return unsupported("an access to the bytes of a function"),
            (Object::Buffer(_), Some((Status::Constant, _))) if write => {
                format!("{access} through a read-only argument")
            }
            (_, Some((Status::Constant, _))) if write => format!("{access} in a constant"),
            (_, Some((_, len))) => {
                format!("{access} at offset {} of an object of {}", pointer.offset, bytes(len))
            }
        })
    }

    /// An offset into a less aligned object is aligned only by the luck of where that lies.
    #[inline]
    pub fn is_aligned(pointer: Pointer, align: u64, choices: &mut Choices) -> bool {
        pointer.address() & (align - 1) == 0
            && (pointer.base & (align - 1) == 0 || choices.address(pointer, u64::BITS).is_some())
    }

    #[inline]
    pub fn check_align(pointer: Pointer, align: u64, choices: &mut Choices) -> Result<()> {
        if Self::is_aligned(pointer, align, choices) {
            return Ok(());
        }
        let actual = 1u64 << pointer.address().trailing_zeros();
        undefined(format!("the access needs alignment {align}, and its address has only {actual}"))
    }

    pub fn is_readable(&self, pointer: Pointer, size: u64) -> bool {
        let pointer = self.resolve(pointer);
        let end = (pointer.offset as u64).saturating_add(size);
        self.object(pointer).is_some_and(|allocation| end <= allocation.bytes.len() as u64)
    }

    pub fn check_readable(&mut self, pointer: Pointer, size: u64) -> Result<()> {
        if size == 0 { Ok(()) } else { self.locate(pointer, size, false).map(drop) }
    }

    /// Bytes that the C library goes by, so that none may be poison.
    pub fn read(&mut self, pointer: Pointer, size: u64) -> Result<&[u8]> {
        if size == 0 {
            return Ok(&[]);
        }
        let (slot, range) = self.locate(pointer, size, false)?;
        let found =
            self.objects[slot].states[range.clone()].iter().fold(state::DEFINED, |all, state| all | state);
        if found & state::POISON != 0 {
            return undefined("the C library reads a poison byte");
        }
        self.read_open_bytes |= found != state::DEFINED;
        Ok(&self.objects[slot].bytes[range])
    }

    pub fn write(&mut self, pointer: Pointer, bytes: &[u8]) -> Result<()> {
        if !bytes.is_empty() {
            let (slot, range) = self.locate(pointer, bytes.len() as u64, true)?;
            self.objects[slot].bytes[range.clone()].copy_from_slice(bytes);
            self.objects[slot].states[range].fill(state::DEFINED);
        }
        Ok(())
    }

    pub fn fill(&mut self, pointer: Pointer, size: u64, byte: u8, state: u8) -> Result<()> {
        if size != 0 {
            let (slot, range) = self.locate(pointer, size, true)?;
            self.objects[slot].bytes[range.clone()].fill(byte);
            self.objects[slot].states[range].fill(state);
        }
        Ok(())
    }

    /// Copies bytes with their states and the pointers among them. The two places may overlap.
    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Result<()> {
        if size == 0 {
            return Ok(());
        }
        let (source, read) = self.locate(from, size, false)?;
        let (target, written) = self.locate(to, size, true)?;
        let origin = &self.objects[source];
        let starts = read.clone().filter(|&at| origin.states[at] == state::POINTER);
        let moved = starts.map(|at| (at - read.start + written.start, origin.pointers[&at]));
        let pointers: Vec<_> = if origin.pointers.is_empty() { Vec::new() } else { moved.collect() };
        if let Ok([source, target]) = self.objects.get_disjoint_mut([source, target]) {
            target.bytes[written.clone()].copy_from_slice(&source.bytes[read.clone()]);
            target.states[written].copy_from_slice(&source.states[read]);
        } else {
            self.objects[target].bytes.copy_within(read.clone(), written.start);
            self.objects[target].states.copy_within(read, written.start);
        }
        self.objects[target].pointers.extend(pointers);
        Ok(())
    }
}

impl Allocation {
    #[inline]
    fn is_at(&self, base: u64) -> bool {
        self.start.base == base && self.status != Status::Gone
    }

    /// The greatest offset that is in bounds.
    #[inline]
    pub fn extent(&self) -> u64 {
        if self.status == Status::External { i64::MAX as u64 } else { self.bytes.len() as u64 }
    }

    /// The pointer whose bytes, which hold `address`, start at this offset.
    #[inline]
    fn pointer_at(&self, offset: usize, bits: u32, address: u64) -> Pointer {
        match self.pointers.get(&offset).filter(|_| self.states[offset] == state::POINTER) {
            Some(&stored) => {
                Pointer { offset: narrow::signed(bits, address.wrapping_sub(stored.base)), ..stored }
            }
            None => Pointer::new(Object::None, address as i64),
        }
    }
}

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
