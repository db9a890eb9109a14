//! As much of Square's API as a till uses, on loopback, with a terminal that the test plays.
//!
//! With `SQUARE_LOG` set it adds each request and its answer to that file, for `make test-square`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

const TOKEN: &str = "sandbox-token";

#[derive(Default)]
pub struct Ledger {
    pub checkouts: Vec<Value>,
    pub payments: Vec<Value>,
    pub refunds: Vec<Value>,
    /// So many of the next requests that create something are carried out, and their answers lost.
    pub loses_answers: usize,
    /// Each idempotency key with its first request and answer.
    keys: BTreeMap<String, (Value, Value)>,
}

#[derive(Clone)]
pub struct MockSquare {
    url: String,
    ledger: Arc<Mutex<Ledger>>,
}

fn refusal(status: u16, code: &str) -> (u16, Value) {
    (status, json!({"errors": [{"category": "INVALID_REQUEST_ERROR", "code": code}]}))
}

impl Ledger {
    /// The checkout that the terminal shows.
    pub fn showing(&self) -> Option<usize> {
        let mut pending =
            self.checkouts.iter().enumerate().filter(|(_, it)| it["status"] == "PENDING").map(|(at, _)| at);
        let first = pending.next();
        assert_eq!(pending.next(), None, "the terminal was given two checkouts at once");
        first
    }

    /// A card is presented, and the payment ends as `status`.
    pub fn present_card(&mut self, at: usize, status: &str, tip: i64) {
        let (id, checkout) = (format!("payment-{}", self.payments.len()), &mut self.checkouts[at]);
        let tip = json!({"amount": tip, "currency": checkout["amount_money"]["currency"]});
        self.payments.push(json!({"id": id, "status": status, "amount_money": checkout["amount_money"], "tip_money": tip,
                                  "reference_id": checkout["reference_id"], "card_details": {"card": {"last_4": "4242"}}}));
        checkout["payment_ids"] = json!([id]);
        if status == "COMPLETED" { checkout["status"] = json!(status) } else { self.cancel(at, "BUYER_CANCELED") }
    }

    pub fn cancel(&mut self, at: usize, reason: &str) {
        (self.checkouts[at]["status"], self.checkouts[at]["cancel_reason"]) = (json!("CANCELED"), json!(reason));
    }

    fn answer(&mut self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        if let Some((first, answer)) = body["idempotency_key"].as_str().and_then(|key| self.keys.get(key)) {
            return if first == body { (200, answer.clone()) } else { refusal(400, "IDEMPOTENCY_KEY_REUSED") };
        }
        let parts: Vec<&str> = path.split('/').skip(2).collect();
        let find = |all: &[Value], id: &str| all.iter().position(|it| it["id"] == id);
        let answer = match (method, &parts[..]) {
            ("POST", ["terminals", "checkouts"]) if body["checkout"]["device_options"]["device_id"] != "front" => {
                return refusal(400, "BAD_REQUEST");
            }
            ("POST", ["terminals", "checkouts"]) => {
                let mut checkout = body["checkout"].clone();
                (checkout["id"], checkout["status"]) = (json!(format!("checkout-{}", self.checkouts.len())), json!("PENDING"));
                self.checkouts.push(checkout.clone());
                Some(json!({"checkout": checkout}))
            }
            (_, ["terminals", "checkouts", id, rest @ ..]) => find(&self.checkouts, id).map(|at| {
                if rest == ["cancel"] && self.checkouts[at]["status"] == "PENDING" {
                    self.cancel(at, "SELLER_CANCELED");
                }
                json!({"checkout": self.checkouts[at]})
            }),
            ("GET", ["payments", id]) => find(&self.payments, id).map(|at| json!({"payment": self.payments[at]})),
            ("POST", ["refunds"]) => find(&self.payments, body["payment_id"].as_str().unwrap()).map(|_| {
                let id = format!("refund-{}", self.refunds.len());
                let mut refund = json!({"id": id, "status": "COMPLETED", "amount_money": body["amount_money"], "payment_id": body["payment_id"]});
                self.refunds.push(refund.clone());
                refund["status"] = json!("PENDING");
                json!({"refund": refund})
            }),
            ("GET", ["refunds", id]) => find(&self.refunds, id).map(|at| json!({"refund": self.refunds[at]})),
            _ => None,
        };
        let Some(answer) = answer else { return refusal(404, "NOT_FOUND") };
        self.keys.extend(body["idempotency_key"].as_str().map(|key| (key.to_owned(), (body.clone(), answer.clone()))));
        (200, answer)
    }
}

impl MockSquare {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let square = Self { url: format!("http://{}", listener.local_addr().unwrap()), ledger: Arc::default() };
        let serving = square.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|line| _ = serving.serve(line)));
        square
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap()
    }

    /// The command that starts a till on it, but for its broker and its terminal.
    pub fn till(&self, folder: &Path) -> String {
        std::fs::write(folder.join("square-token"), format!("{TOKEN}\n")).unwrap();
        format!("till --tips --api {} --token-file {1}/square-token --state-dir {1}/till", self.url, folder.display())
    }

    fn serve(&self, mut line: TcpStream) -> Option<()> {
        let mut reader = BufReader::new(&line);
        let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let headers: BTreeMap<String, &str> = head
            .iter()
            .filter_map(|it| it.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value))
            .collect();
        let mut body = vec![0; headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?];
        reader.read_exact(&mut body).ok()?;
        let [method, path, _] = head.first()?.split(' ').collect::<Vec<_>>()[..] else { return None };
        let (body, mut ledger) = (serde_json::from_slice(&body).unwrap_or_default(), self.ledger());
        let is_known = *headers.get("authorization")? == format!("Bearer {TOKEN}");
        let (status, answer) = if is_known { ledger.answer(method, path, &body) } else { refusal(401, "UNAUTHORIZED") };
        if let Some(log) = std::env::var_os("SQUARE_LOG") {
            let call = json!({"method": method, "path": path, "version": headers.get("square-version"), "body": body, "answer": answer});
            std::fs::File::options()
                .append(true)
                .create(true)
                .open(log)
                .ok()?
                .write_all(format!("{call}\n").as_bytes())
                .ok()?;
        }
        if body["idempotency_key"].is_string() && ledger.loses_answers > 0 {
            ledger.loses_answers -= 1;
            return None;
        }
        let answer = answer.to_string();
        write!(line, "HTTP/1.1 {status} \r\nContent-Length: {}\r\nConnection: close\r\n\r\n{answer}", answer.len()).ok()
    }
}
