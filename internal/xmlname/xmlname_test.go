package xmlname

import "testing"

func TestKindsOfNames(t *testing.T) {
	for text, want := range map[string][3]bool{
		"é.b-1": {true, true, true}, "a‿b": {true, true, true}, ":a": {false, true, true}, "1a": {false, false, true},
		"·a": {false, false, true}, "": {}, "a b": {}, "a×b": {}, "µ": {}, "[": {},
	} {
		if got := [3]bool{IsLocal(text), IsName(text), IsToken(text)}; got != want {
			t.Errorf("%q as an NCName, a Name and an Nmtoken: %v, want %v", text, got, want)
		}
	}
}
