-- Format 1 did not record whether a stop had reached the broker, so it is sent again.
UPDATE records
  SET id = 'hold',
      body = json_object('held', json(body), 'unechoed', iif(body = 'true', lower(hex(randomblob(8))), NULL))
  WHERE kind = 'fact' AND id = 'held' AND json_valid(body);
