package classify_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/kge/proof/classify"
)

func ExampleCrossValidate() {
	arff := "@attribute typo {no,yes}\n@attribute class {correct,incorrect}\n@data\n" +
		strings.Repeat("no,correct\n", 16) + strings.Repeat("yes,incorrect\n", 4)
	table, err := classify.ReadARFF(strings.NewReader(arff), "proofs.arff")
	if err != nil {
		log.Fatal(err)
	}
	scores, err := classify.CrossValidate(context.Background(), table, classify.Options{Folds: 4, Oversample: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores[0].Classifier, scores[0].Confusion.Accuracy(), "against", table.Baseline().Accuracy())
	// Output: J48 1 against 0.8
}
