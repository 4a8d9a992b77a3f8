package export

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/proof"
)

// resource returns the resource that a text names, and whether this is its first use.
func (e *exporter) resource(folder, class, name, label string) (id graph.ID, fresh bool) {
	e.iri = appendSegment(append(append(append(e.iri[:0], Resources...), folder...), '/'), name)
	known := e.Terms.Len()
	if id = e.Terms.InternBytes(graph.Name, e.iri); int(id) < known {
		return id, false
	}
	e.add(id, e.is, e.word(class))
	e.add(id, e.label, e.Terms.Intern(graph.Literal, graph.LiteralParts{Lexical: strings.ToValidUTF8(label, "\uFFFD")}.Text()))
	return id, true
}

// shared returns a resource of which there is nothing to say but its class and its label.
func (e *exporter) shared(folder, class, label string) graph.ID {
	id, _ := e.resource(folder, class, label, label)
	return id
}

// appendSegment appends a name to an IRI: as it is if it is short and plain, and else as a digest.
// A plain name has no "@", and its "¬" becomes "~".
func appendSegment(iri []byte, name string) []byte {
	const longest = 64
	start := len(iri)
	plain := len(name) <= 2*longest && strings.Trim(name, ".") != ""
	for _, r := range name {
		switch {
		case !plain:
		case r == '¬':
			iri = append(iri, '~')
		case r == ' ':
			iri = append(iri, '+')
		case uint32(r|0x20-'a') < 26 || uint32(r-'0') <= 9 || strings.ContainsRune("-_.,()=$", r):
			iri = append(iri, byte(r))
		default:
			plain = false
		}
	}
	if plain && len(iri)-start <= longest {
		return iri
	}
	digest := sha256.Sum256([]byte(name))
	return hex.AppendEncode(append(iri[:start], '@'), digest[:12])
}

type knownLiteral struct {
	text string
	id   graph.ID // 0 until it is exported
}

func (e *exporter) known(l proof.Literal) *knownLiteral {
	if missing := int(l) + 1 - len(e.literals); missing > 0 {
		e.literals = append(e.literals, make([]knownLiteral, missing)...)
	}
	if e.literals[l].text == "" {
		e.literals[l].text = e.terms.FormatLiteral(l)
	}
	return &e.literals[l]
}

func (e *exporter) clause(written proof.Clause) graph.ID {
	clause := e.terms.Normalize(written)
	texts := make([]string, len(clause))
	for i, l := range clause {
		texts[i] = e.known(l).text
	}
	id, fresh := e.resource("clause", "Clause", "("+strings.Join(texts, ",")+")", proof.Enclose(texts, proof.Set))
	if fresh {
		for _, l := range clause {
			e.link(id, "literal", e.literal(l))
		}
	}
	return id
}

func (e *exporter) literal(l proof.Literal) graph.ID {
	if id := e.known(l).id; id != 0 {
		return id
	}
	alone := e.terms.Normalize(proof.Clause{l})[0] // with its variables numbered from 1
	text := e.known(alone).text
	id, fresh := e.resource("literal", "Literal", text, text)
	if fresh && l.Negated() {
		e.link(id, "denies", e.atom(alone.Complement()))
	} else if fresh {
		e.link(id, "affirms", e.atom(alone))
	}
	e.known(l).id = id
	return id
}

func (e *exporter) atom(positive proof.Literal) graph.ID {
	return e.shared("atom", "Atom", e.known(e.terms.Normalize(proof.Clause{positive})[0]).text)
}
