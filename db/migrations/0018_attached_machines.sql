UPDATE "resources" SET "lacks_new_fields" = true, "digest" = NULL WHERE "kind" = 'ack-node-pool';
