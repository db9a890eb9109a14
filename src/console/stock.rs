//! The shop's menu, put together from its kiosks', and what is sold out.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

use super::device::Device;
use crate::mqtt::DeviceId;

/// How an item or an option stands across the shop.
#[derive(Serialize, TS)]
pub struct Availability<'a> {
    name: &'a str,
    group: &'a str,
    /// A kiosk that is online and has it on its menu. The page asks that one too, which says if it cannot be had.
    ask: Option<&'a DeviceId>,
    kiosks: usize,
    sold_out_at: usize,
}

/// `sold_out` is from `shop/stock`, in lower case. A kiosk that is offline will go by that when it is back.
pub fn gather<'a>(
    devices: impl Iterator<Item = (&'a DeviceId, &'a Device)>,
    sold_out: &'a [String],
) -> Vec<Availability<'a>> {
    let (mut all, mut indices) = (Vec::new(), HashMap::new());
    for (id, device) in devices {
        let mut seen = HashSet::new();
        for dish in device.menu.iter().filter(|dish| !dish.name.is_empty() && seen.insert(dish.name.to_lowercase())) {
            let at = *indices.entry(dish.name.to_lowercase()).or_insert_with(|| {
                all.push(Availability { name: &dish.name, group: &dish.group, ask: None, kiosks: 0, sold_out_at: 0 });
                all.len() - 1
            });
            all[at].kiosks += 1;
            all[at].sold_out_at +=
                usize::from(if device.online { !dish.available } else { sold_out.contains(&dish.name.to_lowercase()) });
            all[at].ask = all[at].ask.or(device.online.then_some(id));
        }
    }
    let unlisted = sold_out.iter().filter(|name| !indices.contains_key(&name.to_lowercase()));
    all.extend(unlisted.map(|name| Availability { name, group: "", ask: None, kiosks: 1, sold_out_at: 1 }));
    all
}
