package draw

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"example.com/kge/proof"
	"example.com/kge/proof/internal/prooftest"
	"example.com/kge/proof/simulate"
)

func TestBoxesStayApartAndBelowTheirParents(t *testing.T) {
	for _, r := range prooftest.CheckClass(t, simulate.New(300, 1)) {
		picture, err := New(r, Options{})
		if err != nil {
			t.Fatal(err)
		}
		boxes := asForest(picture.boxes)
		frames, width, height := layout(boxes)
		for i, a := range frames {
			if a.x-a.width/2 < -1e-6 || a.x+a.width/2 > width+1e-6 || a.y < 0 || a.y+a.height > height {
				t.Errorf("%s: box %d is outside the picture", r.Proof.ID, i)
			}
			for _, parent := range boxes[i].parents {
				if frames[parent].y+frames[parent].height >= a.y {
					t.Errorf("%s: box %d is not below its parent", r.Proof.ID, i)
				}
			}
			for j, b := range frames[:i] {
				if math.Abs(a.x-b.x) < (a.width+b.width)/2 && a.y < b.y+b.height && b.y < a.y+a.height {
					t.Errorf("%s: boxes %d and %d overlap", r.Proof.ID, i, j)
				}
			}
		}
	}
}

func TestTypedTextStaysText(t *testing.T) {
	const typed = "</text><script>\"&\x00"
	p := &proof.Proof{ID: typed, Terms: new(proof.Terms), Nodes: []proof.Node{{ID: typed, Text: typed, Notation: proof.Unallowed}}}
	reports, _ := proof.Check(t.Context(), p)
	picture, _ := New(reports[0], Options{})
	var svg strings.Builder
	if err := picture.WriteSVG(&svg); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal([]byte(svg.String()), &parsed); err != nil || len(parsed.Texts) != 2 || parsed.Texts[1] != "</text><script>\"&\uFFFD" {
		t.Errorf("read back %q (%v)", parsed.Texts, err)
	}
}
