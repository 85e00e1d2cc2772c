# Fills in the template of a manual page, so that each fact is written once: in a program's --help,
# or in the shipped settings. Takes the variables `subject` (that program or file), `page` (the file
# to write) and `version`. These lines of the template are replaced:
#
#   @Usage, @Text, @Options, @Environment, @Examples   That part of the help
#   @Commands                                          The help of each command
#   @Introduction, @Settings                           The settings' opening comment, and the rest

function replace_all(text, old, new,    at, done) {
    for (done = ""; (at = index(text, old)); text = substr(text, at + length(old))) {
        done = done substr(text, 1, at - 1) new
    }
    return done text
}

# As roff, in which it looks as it does in a terminal, and can be pasted into one.
function literal(text) {
    text = replace_all(text, "\\", "\\e")
    text = replace_all(text, "-", "\\-")
    text = replace_all(text, "'", "\\(aq")
    text = replace_all(text, "~", "\\(ti")
    return text ~ /^\./ ? "\\&" text : text
}

# As roff, with `code` in bold.
function prose(text) {
    text = literal(text)
    while (match(text, /`[^`]*`/)) {
        text = substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fR" \
            substr(text, RSTART + RLENGTH)
    }
    return text "\n"
}

# As roff, with what is typed in bold, and PLACEHOLDERS in italics.
function syntax(text,    done, word) {
    for (done = ""; match(text, /[-A-Za-z][-A-Za-z_.]*/); text = substr(text, RSTART + RLENGTH)) {
        word = substr(text, RSTART, RLENGTH)
        done = done literal(substr(text, 1, RSTART - 1)) \
            (word ~ /^[A-Z.]+$/ ? "\\fI" : "\\fB") literal(word) "\\fR"
    }
    return done literal(text) "\n"
}

# What a row of help explains, such as "-o, --output FILE".
function term_of(row,    short_form) {
    short_form = row ~ /^  -., / ? substr(row, 3, 4) : ""
    row = substr(row, 3 + length(short_form))
    match(row, /^[^ ]+( [^ ]+)?/)
    return short_form substr(row, 1, RLENGTH)
}

# Cuts the help of the program, or of one of its commands, into parts. The program's also sets
# `commands`, and `common` to the options that need no repeating under each of them.
function read_help(command, parts,    source, line, part, term, is_new_paragraph) {
    split("", parts)
    source = "'" replace_all(subject, "'", "'\\''") "' " command " --help"
    for (part = "Usage"; (source | getline line) > 0;) {
        if (line == "") {
            part = "Text"
            is_new_paragraph = part in parts
        } else if (line ~ /^[A-Z][a-z]*:$/) {
            part = substr(line, 1, length(line) - 1)
        } else if (part == "Usage") {
            sub(/^(Usage:)? */, "", line)
            parts[part] = parts[part] syntax(line) ".br\n"
        } else if (part == "Examples") {
            parts[part] = parts[part] literal(substr(line, 3)) "\n"
        } else if (line ~ /^  [^ ]/) {
            part = line ~ /^  -/ ? "Options" : part
            term = term_of(line)
            line = substr(line, 3 + length(term))
            sub(/^ */, "", line)
            if (part == "Commands") {
                sub(/ .*/, "", term)
                commands[++command_count] = term
            } else if (command == "" || !(term in common)) {
                parts[part] = parts[part] ".TP\n" syntax(term) prose(line)
                if (command == "") {
                    common[term]
                }
            }
        } else {
            sub(/^ */, "", line)
            parts[part] = parts[part] (is_new_paragraph && part == "Text" ? ".PP\n" : "") prose(line)
            is_new_paragraph = 0
        }
    }
    if (close(source) != 0) {
        fail(source " failed")
    }
    sub(/\.br\n$/, "", parts["Usage"])
    parts["Examples"] = ".EX\n" parts["Examples"] ".EE\n"
}

function describe_commands(    number, parts, text) {
    for (number = 1; number <= command_count; number++) {
        read_help(commands[number], parts)
        text = text ".SS " commands[number] "\n" parts["Usage"] ".PP\n" parts["Text"] \
            parts["Options"] ".PP\n.RS 4\n" parts["Examples"] ".RE\n"
    }
    return text
}

# Each key is explained by the comment above it. A key without a value opens a group.
function read_settings(parts,    line, comment, key, group) {
    while ((getline line < subject) > 0) {
        if (line == "#") {
            comment = comment ".PP\n"
        } else if (sub(/^ *# /, "", line)) {
            comment = comment prose(line)
        } else if (line == "") {
            parts["Introduction"] = parts["Introduction"] comment
            comment = ""
        } else {
            key = line
            gsub(/^ *|:.*/, "", key)
            if (line ~ /:$/) {
                group = key
            } else if (line ~ /^ /) {
                key = group "." key
            }
            if (comment != "") {
                parts["Settings"] = parts["Settings"] ".TP\n.B " key "\n" comment
            }
            comment = ""
        }
    }
}

function fail(message) {
    print FILENAME ": " message > "/dev/stderr"
    has_failed = 1
    exit 1
}

BEGIN {
    if (subject ~ /\.yaml$/) {
        read_settings(fillings)
    } else {
        read_help("", fillings)
        fillings["Commands"] = describe_commands()
    }
}

/^@/ {
    filling = fillings[substr($0, 2)]
    if (filling == "") {
        fail(subject " has nothing for " $0)
    }
    text = text filling
    next
}

{
    text = text replace_all($0, "@VERSION@", version) "\n"
}

END {
    if (!has_failed) {
        printf "%s", text > page
    }
}
