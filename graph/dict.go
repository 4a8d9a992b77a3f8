package graph

import (
	"hash/maphash"
	"strconv"
	"unsafe"

	"example.com/kge/internal/grow"
)

// Dict numbers terms from 0 in the order in which they were first interned.
// Any number of goroutines may read it while none interns.
type Dict struct {
	text  []byte // every term's text, back to back; written bytes never change
	ends  []int  // term i is text[ends[i]:ends[i+1]]
	kinds []Kind
	slots []slot // open addressing; at most half full
}

// hashSeed differs from process to process, so that no input can be made to collide. No id depends on it.
var hashSeed = maphash.MakeSeed()

type slot struct {
	hash uint32
	next ID // the id plus one; 0 marks a free slot
}

// NewDict returns an empty dictionary.
func NewDict() *Dict {
	return &Dict{ends: []int{0}, slots: make([]slot, 64)}
}

// Len returns the number of terms.
func (d *Dict) Len() int { return len(d.kinds) }

// Size returns the bytes of memory that the dictionary uses.
func (d *Dict) Size() int { return len(d.text) + 8*len(d.ends) + len(d.kinds) + 8*len(d.slots) }

// Kind returns the kind of a term.
func (d *Dict) Kind(id ID) Kind { return d.kinds[id] }

// Text returns the text of a term, without copying it.
func (d *Dict) Text(id ID) string { return view(d.text[d.ends[id]:d.ends[id+1]]) }

// Lookup returns the id of a term, if the dictionary has it.
func (d *Dict) Lookup(kind Kind, text string) (ID, bool) {
	s := d.find(text, hashTerm(kind, text))
	return s.next - 1, s.next != 0
}

// Intern returns the id of a term, adding the term if it is new.
func (d *Dict) Intern(kind Kind, text string) ID {
	return d.intern(kind, text, hashTerm(kind, text))
}

func (d *Dict) intern(kind Kind, text string, hash uint32) ID {
	s := d.find(text, hash)
	if s.next != 0 {
		return s.next - 1
	}
	id := ID(d.Len())
	*s = slot{hash, id + 1}
	d.text = append(grow.By(d.text, len(text)), text...)
	d.ends = append(grow.By(d.ends, 1), len(d.text))
	d.kinds = append(d.kinds, kind)
	if 2*d.Len() > len(d.slots) {
		d.rehash()
	}
	return id
}

// InternBytes is [Dict.Intern] for a buffer that the caller goes on to reuse.
func (d *Dict) InternBytes(kind Kind, text []byte) ID { return d.Intern(kind, view(text)) }

// NewBlank adds a blank node that differs from every other term.
func (d *Dict) NewBlank() ID {
	for n := d.Len(); ; n++ {
		fresh := ID(d.Len())
		if d.Intern(Blank, "_:b"+strconv.Itoa(n)) == fresh {
			return fresh
		}
	}
}

// hashTerm adds the kind, so that terms of equal text and hash are of equal kind too.
func hashTerm(kind Kind, text string) uint32 {
	return uint32(maphash.String(hashSeed, text)) + uint32(kind)
}

// find returns the slot that holds the term, or the free slot where it belongs.
func (d *Dict) find(text string, hash uint32) *slot {
	mask := uint32(len(d.slots) - 1)
	for i := hash; ; i++ {
		s := &d.slots[i&mask]
		if s.next == 0 || s.hash == hash && d.Text(s.next-1) == text {
			return s
		}
	}
}

func (d *Dict) rehash() {
	old := d.slots
	d.slots = grow.Make[slot](2 * len(old))
	mask := uint32(len(d.slots) - 1)
	// Half of the slots are free, at random, so they are weeded out without a branch.
	used := 0
	for _, s := range old {
		old[used] = s
		used += int(min(s.next, 1))
	}
	for _, s := range old[:used] {
		i := s.hash
		for d.slots[i&mask].next != 0 {
			i++
		}
		d.slots[i&mask] = s
	}
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
