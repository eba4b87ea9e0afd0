# Lists, from the public headers, the enumerators of each enumeration that a function takes.
# The headers' conditions are kept, so that one list supports both major versions.

FNR == 1 { calls = FILENAME ~ /calls/ }

calls {
    for (i = 1; i < NF; i++)
        if ($i ~ /(^|\()enum$/)
            taken[$(i + 1)] = 1
    next
}

/^#(if|el|endif)/ { rows[++count] = $0 }
/^enum .* \{$/ { type = $2 }
/^}/ { type = "" }
type && $2 == "=" { rows[++count] = "ENUMERATOR(" type ", " $1 "),"; types[count] = type }

END {
    for (i = 1; i <= count; i++)
        if (!(i in types) || types[i] in taken)
            print rows[i]
}
