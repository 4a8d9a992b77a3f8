package classify

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

// wekaExample reads a table that Debian's package of Weka installs.
func wekaExample(t *testing.T, name string) *Table {
	t.Helper()
	file, err := os.Open(filepath.Join("/usr/share/doc/weka/examples", name))
	if err != nil {
		t.Skip("Weka's example tables are not installed")
	}
	defer file.Close()
	table, err := ReadARFF(file, name)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestAccuracyIsWekas(t *testing.T) {
	for name, want := range map[string][4]float64{ // Weka 3.6.14, ten folds, seed 1
		"vote.arff":          {96.32, 90.11, 96.09, 92.41},
		"breast-cancer.arff": {75.52, 71.68, 69.58, 72.38},
	} {
		scores, err := CrossValidate(t.Context(), wekaExample(t, name), Options{Folds: 10, Seed: 1, Threads: 2})
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range scores {
			allowed := 0.005
			if s.Classifier == "SMO" { // two solvers stop at different points near the optimum
				allowed = 1
			}
			if got := 100 * s.Confusion.Accuracy(); math.Abs(got-want[i]) > allowed {
				t.Errorf("%s on %s: %.2f, want %.2f", s.Classifier, name, got, want[i])
			}
		}
	}
}

func TestTreeIsQuinlansOnTheWeather(t *testing.T) {
	table := wekaExample(t, "weather.nominal.arff")
	want := `if outlook = sunny
|   if humidity = normal: yes (2, 0 wrong)
|   else: no (3, 0 wrong)
else if outlook = overcast: yes (4, 0 wrong)
else if windy = TRUE: no (2, 0 wrong)
else: yes (3, 0 wrong)
`
	if got := TrainTree(table.Attributes, Examples(table, nil, false)).Format(table); got != want {
		t.Errorf("got\n%s", got)
	}
}

// unlearnable gives each row an attribute of its own, and a fifth of the rows the second class.
func unlearnable() *Table {
	table := &Table{Class: Attribute{"class", []string{"common", "rare"}}}
	for i := range int32(100) {
		table.Attributes = append(table.Attributes, Attribute{fmt.Sprint("is ", i), []string{"false", "true"}})
		table.Rows = append(table.Rows, Row{Name: fmt.Sprint(i + 1), Cells: []Cell{{i, 1}}, Class: int(i%5) / 4})
	}
	return table
}

// Oversampling before the split would put copies of held-out rows into training, and score 100%.
func TestHeldOutRowsDoNotLeak(t *testing.T) {
	table := unlearnable()
	var mutex sync.Mutex
	trainedOn := make([]int, len(table.Rows))
	scores, err := CrossValidate(t.Context(), table, Options{Folds: 10, Oversample: true, Threads: 2, Features: func(training []int) *Table {
		mutex.Lock()
		defer mutex.Unlock()
		for _, row := range training {
			trainedOn[row]++
		}
		if got := classWeights(Examples(table, training, true)); got != (weights{72, 72}) {
			t.Errorf("a training fold weighs %v", got)
		}
		return table
	}})
	if err != nil || slices.Min(trainedOn) != 9 || slices.Max(trainedOn) != 9 {
		t.Fatalf("rows were trained on %v times (%v)", trainedOn, err)
	}
	for _, s := range scores {
		if c := s.Confusion; c.Recall(0)+c.Recall(1) > 1.001 {
			t.Errorf("%s beats chance on noise: %v", s.Classifier, c)
		}
	}
}

func TestARFFRoundTrip(t *testing.T) {
	table := unlearnable()
	table.Attributes[0] = Attribute{"it's {Z, ¬Y} \\ 5%\n", []string{"?", "", "a b"}}
	table.Rows[1].Cells[0].Value = Missing
	var file bytes.Buffer
	if err := table.WriteARFF(&file, "a table"); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadARFF(&file, "table"); err != nil || !reflect.DeepEqual(got, table) {
		t.Errorf("read back %v (%v)", got, err)
	}
}

func TestARFFErrors(t *testing.T) {
	const header = "@attribute a {x,y}\n@attribute c {p,q}\n@data\n"
	for text, want := range map[string]string{
		"@attribute a numeric":        "f:1: only nominal",
		"@attribute a {x,y,z}\n@data": "f:2: the last attribute",
		header + "z,p":                `f:4: "z" is no value of a`,
		header + "x":                  "1 values for 2",
		header + "x,?":                "the class is",
		header + "'x,p":               "not closed",
		header:                        "no rows",
	} {
		if _, err := ReadARFF(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}
