deny: [tally]
