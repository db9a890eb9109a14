//! The live kiosk, driven from outside through real parts: Mosquitto, Chromium, PulseAudio and Whisper.
//!
//! `make test` installs them. Everything listens on loopback, on ports that the system picks.

// Clippy allows `unwrap` in test functions, but does not count their helpers.
#![allow(clippy::unwrap_used)]

mod allergies;
mod bad_input;
mod board;
mod broker;
mod brokers;
mod browser;
mod cards;
mod chaos;
mod console;
mod console_alone;
mod console_frame;
mod console_kiosk;
mod console_monitor;
mod controls;
mod damage;
mod dashboards;
mod devices;
mod fleet;
mod floor;
mod floor_pages;
mod guests;
mod journal;
mod meals;
mod mock_printer;
mod mock_square;
mod paid_orders;
mod paying;
mod peer;
mod premises;
mod printing;
mod process;
mod protocol;
mod released;
mod robots;
mod roles;
mod ros2;
mod screen;
mod security;
mod service;
mod size;
mod speech;
mod stop;
mod studio;
mod truth;
mod vehicles;
