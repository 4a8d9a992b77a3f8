// Package classify cross-validates four classifiers on a table of nominal attributes and two
// classes: a C4.5 tree, naive Bayes, a linear support vector machine, and the nearest neighbour.
//
// Their settings are the defaults of Weka's J48, NaiveBayes, SMO and IBk, and a seed gives the folds
// that it gives in Weka, so results can be compared row for row.
package classify

// Table holds rows of nominal values. It is sparse, since a proof has few of all patterns.
type Table struct {
	Attributes []Attribute
	Class      Attribute // with two values
	Rows       []Row
}

// Attribute is a column.
type Attribute struct {
	Name   string
	Values []string
}

// Row is one example.
type Row struct {
	Name string
	// Cells holds the attributes that do not have their first value, in ascending order.
	Cells []Cell
	Class int
}

// Cell gives an attribute one of its values, by index, or [Missing].
type Cell struct{ Attribute, Value int32 }

// Missing is the value of a cell that is not known.
const Missing = -1

// Value returns the row's value of an attribute.
func (r *Row) Value(attribute int32) int32 {
	low, high := 0, len(r.Cells)
	for low < high {
		if middle := (low + high) / 2; r.Cells[middle].Attribute < attribute {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(r.Cells) || r.Cells[low].Attribute != attribute {
		return 0
	}
	return r.Cells[low].Value
}

// Example is a training row that counts Weight times.
type Example struct {
	*Row
	Weight float64
}

// weights has the total weight of each class.
type weights [2]float64

func (w weights) sum() float64 { return w[0] + w[1] }

// majority returns the heavier class, or the first.
func (w weights) majority() int {
	if w[1] > w[0]+tolerance {
		return 1
	}
	return 0
}

// tolerance is the difference below which weights and gains count as equal.
const tolerance = 1e-6

func classWeights(examples []Example) (w weights) {
	for _, e := range examples {
		w[e.Class] += e.Weight
	}
	return w
}

// contingency has, for each attribute and each of its known values, the weight of each class.
func contingency(attributes []Attribute, examples []Example) [][]weights {
	size := 0
	for _, a := range attributes {
		size += len(a.Values)
	}
	table, free, all := make([][]weights, len(attributes)), make([]weights, size), classWeights(examples)
	for i, a := range attributes {
		table[i], free = free[:len(a.Values)], free[len(a.Values):]
		table[i][0] = all
	}
	for _, e := range examples {
		for _, c := range e.Cells {
			table[c.Attribute][0][e.Class] -= e.Weight
			if c.Value != Missing {
				table[c.Attribute][c.Value][e.Class] += e.Weight
			}
		}
	}
	return table
}

func total(byValue []weights) (w weights) {
	for _, v := range byValue {
		w = weights{w[0] + v[0], w[1] + v[1]}
	}
	return w
}
