/* Answers each decision with its first option, and insures nothing. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char *line = NULL;
    size_t size = 0;
    for (int greeted = 0; getline(&line, &size, stdin) > 0; greeted = 1) {
        if (!greeted) puts("{\"ready\":true}");
        else if (strstr(line, "\"kind\":\"insure\"") || strstr(line, "\"kind\":\"renew\"")) puts("{\"answer\":[]}");
        else {
            char *first = strstr(line, "\"options\":[") + 11;
            printf("{\"answer\":%.*s]}\n", (int)strcspn(first, "]"), first);
        }
        fflush(stdout);
    }
}
