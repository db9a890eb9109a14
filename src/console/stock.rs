//! The shop's menu, put together from its kiosks', and what is sold out.

use serde::Serialize;
use serde_json::Value;

use super::device::Device;
use super::loose::Loose;
use crate::mqtt::DeviceId;

#[derive(Clone, Debug, Serialize)]
pub struct Dish {
    name: String,
    group: String,
    #[serde(skip)]
    available: bool,
}

#[derive(Serialize)]
pub struct Stock<'a> {
    #[serde(flatten)]
    dish: &'a Dish,
    /// A kiosk that knows the name. It tells the others.
    ask: Option<&'a DeviceId>,
    kiosks: usize,
    sold_out_at: usize,
}

pub fn read_menu(menu: &Value) -> Vec<Dish> {
    let dish = |it: &Value| {
        Some(Dish { name: it["name"].some_text()?, group: it["group"].text(), available: it["available"] != false })
    };
    menu["items"].list().iter().chain(menu["options"].list()).filter_map(dish).collect()
}

/// What `shop/stock` says is sold out. It also names options, which a `menu` need not list.
pub fn read_sold_out(stock: &Value) -> Vec<Dish> {
    let items = stock["items"].as_object().into_iter().flatten().filter(|(_, it)| it["available"] == false);
    items.map(|(name, _)| Dish { name: name.clone(), group: String::new(), available: false }).collect()
}

/// Only kiosks that are online count: the others' menus are old.
pub fn gather<'a>(devices: impl Iterator<Item = (&'a DeviceId, &'a Device)>, sold_out: &'a [Dish]) -> Vec<Stock<'a>> {
    let (mut all, mut places) = (Vec::new(), std::collections::HashMap::new());
    for (id, device) in devices.filter(|(_, device)| device.online) {
        for dish in &device.menu {
            let at = *places.entry(dish.name.to_lowercase()).or_insert_with(|| {
                all.push(Stock { dish, ask: Some(id), kiosks: 0, sold_out_at: 0 });
                all.len() - 1
            });
            all[at].kiosks += 1;
            all[at].sold_out_at += usize::from(!dish.available);
        }
    }
    let unlisted = sold_out.iter().filter(|dish| !places.contains_key(&dish.name.to_lowercase()));
    all.extend(unlisted.map(|dish| Stock { dish, ask: None, kiosks: 1, sold_out_at: 1 }));
    all
}
