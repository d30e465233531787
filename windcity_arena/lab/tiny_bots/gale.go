// Answers each decision with its first option, and insures nothing.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	input := json.NewDecoder(os.Stdin)
	input.Decode(&struct{}{})
	fmt.Println(`{"ready":true}`)
	for {
		var decision struct {
			Kind    string
			Options []json.RawMessage
		}
		if input.Decode(&decision) != nil {
			return
		}
		answer := "[]"
		if decision.Kind != "insure" && decision.Kind != "renew" {
			answer = string(decision.Options[0])
		}
		fmt.Printf("{\"answer\":%s}\n", answer)
	}
}
