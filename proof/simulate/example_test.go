package simulate_test

import (
	"fmt"

	"example.com/kge/proof/simulate"
)

func ExampleNew() {
	class := simulate.New(simulate.StudyProofs, 1)
	wrong := 0
	for _, errors := range class.Planted() {
		if errors != 0 {
			wrong++
		}
	}
	fmt.Println(wrong, "proofs have an error; see", class.Files()[3].Name)
	// Output: 387 proofs have an error; see planted.csv
}
