package graph

import (
	"runtime"
	"slices"
)

// Pending is a list of terms on their way into a [Dict]. A parser fills one without touching the
// dictionary, so that many can run at once and leave only [Dict.InternPending] to take turns.
// The zero value is empty.
type Pending struct {
	text  []byte
	terms []pendingTerm
	// recent finds most repeats by their hash. Its positions may be stale.
	recent [1 << 12]struct{ hash, at uint32 }
}

type pendingTerm struct {
	start, end int
	hash       uint32
	kind       Kind
}

// Len returns the number of terms.
func (p *Pending) Len() int { return len(p.terms) }

// Size returns the bytes of text that the terms take.
func (p *Pending) Size() int { return len(p.text) }

// Add copies a term to the list, unless it was added lately, and returns its position.
func (p *Pending) Add(kind Kind, text []byte) uint32 {
	hash := hashTerm(kind, view(text))
	r := &p.recent[hash%uint32(len(p.recent))]
	if r.hash == hash && int(r.at) < len(p.terms) {
		if t := &p.terms[r.at]; t.hash == hash && string(p.text[t.start:t.end]) == string(text) {
			return r.at
		}
	}
	r.hash, r.at = hash, uint32(len(p.terms))
	p.terms = append(p.terms, pendingTerm{len(p.text), len(p.text) + len(text), hash, kind})
	p.text = append(p.text, text...)
	return r.at
}

// Truncate keeps the first n terms.
func (p *Pending) Truncate(n int) {
	if n < len(p.terms) {
		p.text, p.terms = p.text[:p.terms[n].start], p.terms[:n]
	}
}

// InternPending interns the terms in order and appends their ids to ids. Blank nodes, whose labels
// mean something only in their own document, go through blank, which must not keep the label.
func (d *Dict) InternPending(ids []ID, p *Pending, blank func(label string) ID) []ID {
	var guesses [lookahead]guess
	for terms := range slices.Chunk(p.terms, lookahead) {
		d.guess(&guesses, terms)
		for i, t := range terms {
			switch text, g := view(p.text[t.start:t.end]), guesses[i]; {
			case t.kind == Blank:
				ids = append(ids, blank(text))
			case g.next != 0 && view(d.text[g.start:g.end]) == text:
				ids = append(ids, g.next-1)
			default:
				ids = append(ids, d.intern(t.kind, text, t.hash))
			}
		}
	}
	return ids
}

// lookahead is how many terms are looked up together.
const lookahead = 128

// guess is the first term in the dictionary with the hash of a pending one.
type guess struct {
	next       ID // as in a slot
	start, end int
}

// guess takes each step of a lookup for all terms at once. In a large dictionary every step misses
// the cache, and this way the misses overlap.
func (d *Dict) guess(guesses *[lookahead]guess, terms []pendingTerm) {
	mask := uint32(len(d.slots) - 1)
	var slots [lookahead]slot
	for i, t := range terms {
		slots[i] = d.slots[t.hash&mask]
	}
	for i, t := range terms {
		s := slots[i]
		for at := t.hash + 1; s.hash != t.hash && s.next != 0; at++ {
			s = d.slots[at&mask]
		}
		guesses[i].next = s.next
	}
	if len(d.text) == 0 {
		clear(guesses[:])
		return
	}
	for i := range terms {
		g := &guesses[i]
		g.start, g.end = d.ends[max(g.next, 1)-1], d.ends[g.next]
	}
	var touched byte
	for _, g := range guesses[:len(terms)] {
		touched += d.text[min(g.start, len(d.text)-1)] + d.text[max(g.end, 1)-1]
	}
	runtime.KeepAlive(touched)
}
