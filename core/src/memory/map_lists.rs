//! Lists of maps (Farinier et al.): a chain of stores cut into packs, each a set of maps that cannot overlap.
//!
//! A map holds the stores with one base. It is shared by all versions of the array, and a version sees the stores up to
//! its own: a store's id is greater than those below it. The list only tells a walk how far it may leap, so the result
//! is always what comparing each store in turn would give.

use super::places::Place;
use super::{Lowerer, ObjectId};
use crate::ilr::{Range, TermId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Each store and each read is compared with all maps of its object in the pack.
const MOST_MAPS: usize = 16;

#[derive(Default)]
pub(super) struct MapLists {
    packs: Vec<Pack>,
    /// By store.
    pack_of: FxHashMap<TermId, u32>,
}

struct Pack {
    below: TermId,
    newest: TermId,
    maps: FxHashMap<Option<ObjectId>, SmallVec<[Map; 1]>>,
}

struct Map {
    outline: Outline,
    /// By distance, the stores that start there, oldest first.
    stores: FxHashMap<u64, SmallVec<[TermId; 1]>>,
}

#[derive(Clone, Copy)]
struct Outline {
    base: Option<TermId>,
    distances: Range,
    largest_store: u16,
}

impl Lowerer<'_> {
    /// The newest part of the chain that may matter to a read; `None` if the pack at the top cannot tell.
    pub fn leap(&mut self, top: TermId, read: &Place) -> Option<TermId> {
        let pack = self.pack(top)?;
        if !self.misses_other_maps(pack, read, self.facts) {
            return None;
        }
        let Pack { below, maps, .. } = &self.theory.map_lists.packs[pack];
        let own = maps.get(&read.object).and_then(|maps| maps.iter().find(|map| map.outline.base == read.base));
        let newest = own.and_then(|map| {
            let latest = |start: i64| {
                let stores = map.stores.get(&self.wrapped(read.index, read.distance.wrapping_add_signed(start)))?;
                stores[..stores.partition_point(|&store| store <= top)].last().copied()
            };
            (1 - i64::from(map.outline.largest_store)..i64::from(read.size)).filter_map(latest).max()
        });
        Some(newest.unwrap_or(*below))
    }

    fn misses_other_maps(&mut self, pack: usize, place: &Place, condition: TermId) -> bool {
        let maps = self.theory.map_lists.packs[pack].maps.get(&place.object).into_iter().flatten();
        let others: SmallVec<[Outline; 2]> = maps.map(|map| map.outline).filter(|it| it.base != place.base).collect();
        others.is_empty()
            || self.theory.strategy.intervals && {
                let domain = self.domain_of(place, condition);
                let misses = |it: &Outline| {
                    domain.misses(place.size, &self.domain(it.base, it.distances, condition), it.largest_store)
                };
                others.iter().all(misses)
            }
    }

    /// The pack of a store, after entering it and those below it.
    fn pack(&mut self, top: TermId) -> Option<usize> {
        let (mut new, mut link) = (Vec::new(), top);
        while !self.theory.map_lists.pack_of.contains_key(&link)
            && let Some(place) = self.place_written(link)
        {
            new.push((link, place));
            link = self.terms[link][0];
        }
        for (store, place) in new.into_iter().rev() {
            self.enter(store, &place);
        }
        self.theory.map_lists.pack_of.get(&top).map(|&pack| pack as usize)
    }

    fn enter(&mut self, store: TermId, place: &Place) {
        let (below, lists) = (self.terms[store][0], &self.theory.map_lists);
        let has_room =
            |pack: &Pack| pack.newest == below && pack.maps.get(&place.object).is_none_or(|it| it.len() < MOST_MAPS);
        let open = lists.pack_of.get(&below).map(|&pack| pack as usize).filter(|&pack| has_room(&lists.packs[pack]));
        let open = open.filter(|&pack| self.misses_other_maps(pack, place, self.theory.asserted));

        let lists = &mut self.theory.map_lists;
        let pack = open.unwrap_or_else(|| {
            lists.packs.push(Pack { below, newest: store, maps: FxHashMap::default() });
            lists.packs.len() - 1
        });
        lists.pack_of.insert(store, pack as u32);
        lists.packs[pack].newest = store;
        let maps = lists.packs[pack].maps.entry(place.object).or_default();
        let distance = Range::exactly(self.terms.width(place.index), place.distance);
        let position = maps.iter().position(|map| map.outline.base == place.base).unwrap_or_else(|| {
            let outline = Outline { base: place.base, distances: distance, largest_store: 0 };
            maps.push(Map { outline, stores: FxHashMap::default() });
            maps.len() - 1
        });
        let Map { outline, stores } = &mut maps[position];
        outline.distances = outline.distances.join(distance);
        outline.largest_store = outline.largest_store.max(place.size);
        stores.entry(place.distance).or_default().push(store);
    }
}
