package graph

import "runtime"

// Pending is a list of terms on their way into a [Dict]. A parser fills one without touching the
// dictionary, so that many can run at once and leave only [Dict.InternPending] to take turns.
// The zero value is empty.
type Pending struct {
	text  []byte
	terms []pendingTerm
	// recent finds most repeats. It holds positions in terms by hash, which may be stale.
	recent [1 << 13]uint32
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
	at := &p.recent[hash%uint32(len(p.recent))]
	if int(*at) < len(p.terms) {
		if t := &p.terms[*at]; t.hash == hash && string(p.text[t.start:t.end]) == string(text) {
			return *at
		}
	}
	*at = uint32(len(p.terms))
	p.terms = append(p.terms, pendingTerm{len(p.text), len(p.text) + len(text), hash, kind})
	p.text = append(p.text, text...)
	return *at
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
	const group = 64
	for rest := p.terms; len(rest) > 0; {
		terms := rest[:min(group, len(rest))]
		rest = rest[len(terms):]
		if len(d.slots) > 1<<16 {
			d.prefetch(terms)
		}
		for _, t := range terms {
			if text := view(p.text[t.start:t.end]); t.kind == Blank {
				ids = append(ids, blank(text))
			} else {
				ids = append(ids, d.intern(t.kind, text, t.hash))
			}
		}
	}
	return ids
}

// prefetch reads what interning the terms will read. A lookup in a large dictionary misses the
// cache three times in a row; here each step is taken for all terms at once, so the misses overlap.
func (d *Dict) prefetch(terms []pendingTerm) {
	mask, sum := uint32(len(d.slots)-1), 0
	for _, t := range terms {
		sum += int(d.slots[t.hash&mask].next)
	}
	known := make([]int, 0, 64)
	for _, t := range terms {
		if s := d.firstMatch(t.hash); s.next != 0 {
			known = append(known, int(s.next-1))
		}
	}
	for i, id := range known {
		known[i] = d.ends[id]
	}
	for _, start := range known {
		if start < len(d.text) {
			sum += int(d.text[start])
		}
	}
	runtime.KeepAlive(sum)
}

// firstMatch returns the first slot that is free or holds a term of this hash.
func (d *Dict) firstMatch(hash uint32) slot {
	mask := uint32(len(d.slots) - 1)
	for i := hash; ; i++ {
		if s := d.slots[i&mask]; s.next == 0 || s.hash == hash {
			return s
		}
	}
}
