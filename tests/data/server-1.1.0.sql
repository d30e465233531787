-- The server's database as release 1.1.0 writes it. Never change this: later releases must open it.
BEGIN TRANSACTION;
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'server','0001_initial','2026-12-25 10:49:29.392777');
INSERT INTO "django_migrations" VALUES(2,'sessions','0001_initial','2026-12-25 10:49:29.464846');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "server_account" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL, "key" text NOT NULL UNIQUE, "token_hash" varchar(64) NULL UNIQUE, "epoch" integer NOT NULL, "last_sign_in" datetime NULL);
INSERT INTO "server_account" VALUES(1,'Organiser','',NULL,0,'2026-12-01 12:00:00');
INSERT INTO "server_account" VALUES(2,'Zoë & co','zoë & co','26fced2e9a4e8fef6ce85671725754bf37816bc6db768afb50e3be3352b1ac29',1,NULL);
CREATE TABLE "server_setting" ("name" varchar(64) NOT NULL PRIMARY KEY, "value" text NOT NULL);
INSERT INTO "server_setting" VALUES('secret_key','a-sample-key-that-protects-nothing');
INSERT INTO "server_setting" VALUES('address','http://127.0.0.1:8000/');
INSERT INTO "server_setting" VALUES('join_code','abcd-efgh-jkmn');
CREATE TABLE "server_signinlink" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "secret_hash" varchar(64) NOT NULL UNIQUE, "expires" datetime NOT NULL, "account_id" bigint NOT NULL REFERENCES "server_account" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "server_signinlink" VALUES(1,'d22895d40d270bd37b9393d52508f00183fa7cab5f86b32e254d3ef898706508','2999-12-01 12:00:00',1);
CREATE TABLE "server_upload" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "receipt" varchar(32) NOT NULL UNIQUE, "file_name" text NOT NULL, "size" bigint NOT NULL, "received" datetime NOT NULL, "status" varchar(16) NOT NULL, "report" text NOT NULL, "sha256" varchar(64) NULL, "account_id" bigint NOT NULL REFERENCES "server_account" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "server_upload" VALUES(1,'00000000000000a1','gale.py',5,'2026-12-01 12:00:00','refused','Refused: it has a fault.
','95baf036f1aa2733423c14f202dbee17b0d6c29230f6484fd711c678cd64635a',2);
INSERT INTO "server_upload" VALUES(2,'00000000000000b2','gale.py',120,'2026-12-01 13:00:00','queued','',NULL,2);
CREATE INDEX "server_signinlink_account_id_e26a84ff" ON "server_signinlink" ("account_id");
CREATE INDEX "server_upload_status_fe2e67c3" ON "server_upload" ("status");
CREATE INDEX "server_upload_account_id_993ce905" ON "server_upload" ("account_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',2);
INSERT INTO "sqlite_sequence" VALUES('server_account',2);
INSERT INTO "sqlite_sequence" VALUES('server_signinlink',1);
INSERT INTO "sqlite_sequence" VALUES('server_upload',2);
COMMIT;
