BEGIN TRANSACTION;
CREATE TABLE inputs (
  visit INTEGER NOT NULL,
  step INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (visit, step)
) WITHOUT ROWID;
INSERT INTO "inputs" VALUES(1,1,'{"at":{"secs":1040,"nanos":209224208},"input":{"say":{"words":"two widgets","may_proceed":false}}}');
INSERT INTO "inputs" VALUES(1,2,'{"at":{"secs":1040,"nanos":528297779},"input":{"choose":{"index":0,"turn":null}},"deeds":["chose: Two widgets, please.","step: host says read-back","said: Two widgets?"]}');
INSERT INTO "inputs" VALUES(1,3,'{"at":{"secs":1040,"nanos":836896247},"input":{"say":{"words":"Yes.","may_proceed":false}}}');
INSERT INTO "inputs" VALUES(1,4,'{"at":{"secs":1041,"nanos":145467299},"input":{"choose":{"index":0,"turn":null}},"deeds":["chose: Yes.","step: host does send-order","order fe8195fe4b60ce35: 2 × widget"]}');
INSERT INTO "inputs" VALUES(1,5,'{"at":{"secs":1041,"nanos":617272190},"input":{"order_status":{"id":"fe8195fe4b60ce35","state":"ready"}},"deeds":["step: host does bring","command f738c7ccbf4aca82: bring 2 × widget"]}');
INSERT INTO "inputs" VALUES(1,6,'{"at":{"secs":1042,"nanos":128486119},"input":"hold","deeds":["hold: true","alert: The robot was told to stop, and waits for staff to release it."]}');
CREATE TABLE records (
  number INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  visit TEXT,
  day TEXT NOT NULL,
  is_open INTEGER NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (kind, id)
);
INSERT INTO "records" VALUES(1,'fact','clock',NULL,'2026-12-25',1,'{"boot":"an earlier boot","base":{"secs":0,"nanos":0}}');
INSERT INTO "records" VALUES(2,'fact','held',NULL,'2026-12-25',1,'true');
INSERT INTO "records" VALUES(3,'fact','stock',NULL,'2026-12-25',1,'{"items":{}}');
INSERT INTO "records" VALUES(4,'fact','claim',NULL,'2026-12-25',1,'{"block":0,"used":true}');
INSERT INTO "records" VALUES(5,'fact','carried',NULL,'2026-12-25',1,'{"held":false,"numbers":{"block":0,"last":1},"turn":5}');
INSERT INTO "records" VALUES(6,'order','fe8195fe4b60ce35','f5f2cd9115868b04','2026-12-25',1,'{"id":"fe8195fe4b60ce35","visit":"f5f2cd9115868b04","place":"desk","number":1,"lines":[{"id":"f5f2cd9115868b04-1","item":"widget","quantity":2,"options":[],"price":300}],"total":300,"currency":"USD","placed_at":"2026-12-25T14:37:30Z","state":"ready","billed":false,"paid":false,"waits_for_staff":false,"since":{"secs":1041,"nanos":617258549}}');
INSERT INTO "records" VALUES(7,'command','f738c7ccbf4aca82',NULL,'2026-12-25',1,'{"command":{"id":"f738c7ccbf4aca82","action":"bring","args":{"items":[{"item":"widget","quantity":2,"options":[]}],"place":"desk"}},"text":"bring 2 × widget","expires":{"secs":1161,"nanos":617272190},"expires_at":"2026-12-25T14:39:31Z","timeout":{"secs":600,"nanos":0},"state":null,"reason":null,"cancelling":false,"is_settled":false}');
INSERT INTO "records" VALUES(8,'alert','cf3d0b62327172f6',NULL,'2026-12-25',1,'{"id":"cf3d0b62327172f6","kind":"stop","text":"The robot was told to stop, and waits for staff to release it.","place":"desk","time":"2026-12-25T14:37:31Z","visit":"f5f2cd9115868b04"}');
CREATE TABLE stages (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "stages" VALUES('8378a90bb015a617311a1920916df27170837294d65bf4805ec6264bad2765a5','{"corpus":{"settings":{"name":"shop/scenario.toml","text":"format = 1\ntitle = \"Shop\"\nplace = \"desk\"\n[orders]\nstages = [\"ordered\", \"ready\", \"served\"]\n[events]\nvisit = [\"order\", \"serve\"]\n[planner]\npatience = 15\nmax_pressure = 3\ngoals = [{ name = \"respond-to-sequence\" }, { name = \"extend-completed-event\" }, { name = \"meet-need\" }, { name = \"complete-causal-chain\" }, { name = \"respond-to-completed-event\" }]\ncritics = [{ name = \"required-role\" }, { name = \"stutter\" }, { name = \"causal-chain\" }, { name = \"resource-conflict\" }, { name = \"domain\" }]\n[roles.guest]\nplayed_by = \"guest\"\n[roles.guest.says]\norder = { effects = [\"edit\"] }\nconfirm = { text = \"Yes.\", effects = [\"agree\"] }\n[roles.host]\nplayed_by = \"kiosk\"\n[roles.host.says]\nread-back = { needs = [\"order\"], due = [\"unread\"], effects = [\"read-back\"] }\n[roles.host.does]\nsend-order = { effects = [\"place\"], due = [\"confirmed\"] }\nbring = { by = \"robot\", stage = \"served\" }\n[roles.kitchen]\nplayed_by = \"device\"\n[roles.kitchen.does]\nready = { on = \"ready\", stage = \"ready\" }\n"},"menu":{"name":"shop/menu.csv","text":"name,price\nwidget,1.50\n"},"performances":[{"name":"shop/performances/one.txt","text":"format: 1\ntitle: One widget\nsource: model-written\n== visit / order ==\nguest: {items: A widget}, please. [order]\nhost: {order: one widget}? [read-back]\nguest: Yes. [confirm]\nhost does send-order\n== visit / serve ==\nkitchen does ready {items: one widget} [because send-order]\nhost does bring [because ready]\n"}]},"currency":"USD","settings":{"sure_from":0.7,"tap_to_confirm":false,"live":true},"place":null,"attitude":null,"upsell":null,"agent":null}');
CREATE TABLE visits (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  stage TEXT NOT NULL,
  began TEXT NOT NULL,
  day TEXT NOT NULL,
  is_open INTEGER NOT NULL,
  body TEXT NOT NULL
);
INSERT INTO "visits" VALUES(1,'f5f2cd9115868b04','8378a90bb015a617311a1920916df27170837294d65bf4805ec6264bad2765a5','2026-12-25T14:37:29Z','2026-12-25',1,'{"visit":"f5f2cd9115868b04","now":{"secs":0,"nanos":0},"carried":{"held":false,"numbers":{"block":0,"last":0},"turn":1},"sold_out":[],"character":12120239713417281201,"seed":3257665815644502182,"id_seed":16709736964787981451,"guest_speaking":false}');
COMMIT;
PRAGMA user_version = 1;
