carom_layer(explore carom_record)
