"""What is true of HTCondor and of the product: daemons, codes, commands, identifiers, causes and columns."""
