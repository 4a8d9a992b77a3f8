// Package subtree finds the frequent subtrees of a forest of unordered, rooted, labelled trees.
//
// It solves the problem of Zaki's SLEUTH (2005), and reads that program's format.
package subtree

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/kge/internal/ingest"
)

// Node is a label at a depth. The root has depth 0.
type Node struct{ Depth, Label int32 }

// Tree lists its nodes in preorder.
type Tree []Node

// String returns Zaki's encoding: the labels in preorder, with -1 for each step back to a parent.
func (t Tree) String() string {
	var text []byte
	for i, n := range t {
		text = strconv.AppendInt(text, int64(n.Label), 10)
		next := int32(1)
		if i+1 < len(t) {
			next = t[i+1].Depth
		}
		for range n.Depth + 1 - next {
			text = append(text, " -1"...)
		}
		text = append(text, ' ')
	}
	return strings.TrimSuffix(string(text), " ")
}

// Format returns the tree as in "root(child, child)", with labels named by the caller.
func (t Tree) Format(name func(label int32) string) string {
	var text strings.Builder
	for i, n := range t {
		switch {
		case i == 0:
		case n.Depth > t[i-1].Depth:
			text.WriteString("(")
		default:
			text.WriteString(strings.Repeat(")", int(t[i-1].Depth-n.Depth)) + ", ")
		}
		text.WriteString(name(n.Label))
		if i == len(t)-1 {
			text.WriteString(strings.Repeat(")", int(n.Depth)))
		}
	}
	return text.String()
}

// Read reads one tree a line, as "id id length encoding" or "class id id length encoding".
func Read(r io.Reader) ([]Tree, error) {
	var trees []Tree
	var numbers []int32
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 1<<16), math.MaxInt)
	for line := 1; lines.Scan(); line++ {
		var bad []byte
		if numbers, bad = appendNumbers(numbers[:0], lines.Bytes()); bad != nil {
			return nil, &ingest.SyntaxError{Line: line,
				Message: "expected a 32-bit integer at " + ingest.Excerpt(bad) + `; a tree is written as "id id length encoding"`}
		}
		if len(numbers) == 0 {
			continue
		}
		tree, err := decodeLine(numbers)
		if err != nil {
			return nil, &ingest.SyntaxError{Line: line, Message: err.Error()}
		}
		trees = append(trees, tree)
	}
	return trees, lines.Err()
}

// appendNumbers returns the rest of the line too, if that starts with something else than a number.
func appendNumbers(numbers []int32, line []byte) (_ []int32, bad []byte) {
	for at := 0; at < len(line); at++ {
		if line[at] <= ' ' {
			continue
		}
		start, sign, n := at, int64(1), int64(0)
		if line[at] == '-' {
			sign, at = -1, at+1
		}
		digits := at
		for ; at < len(line) && line[at]-'0' <= 9 && n <= math.MaxInt32; at++ {
			n = 10*n + int64(line[at]-'0')
		}
		if at == digits || n > math.MaxInt32 || at < len(line) && line[at] > ' ' {
			return nil, line[start:]
		}
		numbers = append(numbers, int32(sign*n))
	}
	return numbers, nil
}

// decodeLine tells the two layouts apart by where the length stands. A line could fit both, but an
// encoding that returns to its root has an odd length, so only one of the two readings can be whole.
func decodeLine(numbers []int32) (Tree, error) {
	err := errors.New("the length, which is the third number (or the fourth, after a class), does not match the numbers after it")
	for _, at := range [...]int{2, 3} {
		if len(numbers) > at+1 && int(numbers[at]) == len(numbers)-at-1 && (at == 2 || numbers[1] == numbers[2]) {
			var tree Tree
			if tree, err = decode(numbers[at+1:]); err == nil {
				return tree, nil
			}
		}
	}
	return nil, err
}

func decode(encoding []int32) (Tree, error) {
	tree := make(Tree, 0, len(encoding)/2+1)
	depth := int32(0)
	for _, label := range encoding {
		switch {
		case label >= 0:
			tree = append(tree, Node{depth, label})
			depth++
		case label < -1:
			return nil, fmt.Errorf("the label %d is negative", label)
		case depth <= 1:
			return nil, errors.New("a -1 steps back from the root")
		default:
			depth--
		}
	}
	if depth != 1 {
		return nil, errors.New("the encoding does not return to the root: a -1 is missing")
	}
	return tree, nil
}
