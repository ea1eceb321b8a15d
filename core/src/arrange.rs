//! A stable sort for where speed matters little. Each use of the standard one adds kilobytes to the page's download, and
//! this one is compiled once.

use std::cmp::Ordering;

pub(crate) trait Arrange<T> {
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn arrange(&mut self)
    where
        T: Ord;
}

impl<T> Arrange<T> for [T] {
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        permute(self, order(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        permute(self, order(self.len(), &|a, b| self[a].cmp(&self[b])));
    }
}

pub(crate) trait Arranged: Iterator<Item: Ord> + Sized {
    fn arranged(self) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.arrange();
        items.into_iter()
    }
}

impl<I: Iterator<Item: Ord>> Arranged for I {}

/// By place, where its item is now.
#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// One cycle of the order at a time.
fn permute<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place);
            if from == start {
                break;
            }
            items.swap(place, from);
            place = from;
        }
    }
}

#[test]
fn it_agrees_with_the_standard_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..200 {
        let mut ours: Vec<(u8, u32)> = (0..length).map(|_| (random.u8(..9), random.u32(..))).collect();
        let mut standard = ours.clone();
        ours.arrange_by_key(|item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(ours, standard);
        standard.sort();
        assert!(ours.into_iter().arranged().eq(standard));
    }
}
