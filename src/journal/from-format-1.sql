-- An open visit has no state after this. `runtime/upgrade.rs` works it out from what the visit did.
ALTER TABLE visits ADD COLUMN state TEXT;

-- Format 1 did not record whether a stop had reached the broker, so it is sent again.
UPDATE records
  SET id = 'hold',
      body = json_object('held', json(body), 'unechoed', iif(body = 'true', lower(hex(randomblob(8))), NULL))
  WHERE kind = 'fact' AND id = 'held';

PRAGMA user_version = 2;
