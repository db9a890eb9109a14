//! The floor as a robot's profile describes it.

use understudy_visit::rounds::Layout;

use super::{RobotProfile, own_name};

impl RobotProfile {
    /// Unless every table and the kitchen have a position, they are taken to stand in two rows.
    pub fn layout(&self, places: &[String], drive: &str) -> Layout {
        let mut layout = Layout::in_rows(places, drive);
        if let Some(kitchen) = self.actions.values().find_map(|action| action.at.as_ref()) {
            layout.kitchen.name.clone_from(kitchen.get_ref());
        }
        // A vehicle that unloads by itself puts down all that it carries.
        let mut unloadings = self.actions.keys().filter_map(|action| self.actions.get(self.unloading(action)?));
        let takes_one_table = unloadings.any(|action| action.action_type.is_some());
        layout.tray = self.tray.unwrap_or(if takes_one_table { 0 } else { layout.tray });

        let mut spots: Vec<_> = layout.tables.iter_mut().chain([&mut layout.kitchen]).collect();
        let position = |name| Some(*self.places.get(own_name(&self.map.places, name))?.position.as_ref()?.get_ref());
        let positions: Option<Vec<[f64; 2]>> = spots.iter().map(|spot| position(&spot.name)).collect();
        for (spot, position) in spots.iter_mut().zip(positions.unwrap_or_default()) {
            spot.position = position.map(|metres| metres as f32);
        }
        layout
    }
}
