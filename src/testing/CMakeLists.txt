carom_layer(testing carom_host)
