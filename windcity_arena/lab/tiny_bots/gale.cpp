// Answers each decision with its first option, and insures nothing.
#include <iostream>
#include <string>

int main() {
    std::ios::sync_with_stdio(false);
    std::string line;
    std::getline(std::cin, line);
    std::cout << R"({"ready":true})" << std::endl;
    while (std::getline(std::cin, line)) {
        bool insures = line.find(R"("kind":"insure")") != line.npos || line.find(R"("kind":"renew")") != line.npos;
        auto first = line.find(R"("options":[)") + 11;
        auto answer = insures ? "[" : line.substr(first, line.find(']', first) - first);
        std::cout << R"({"answer":)" << answer << "]}" << std::endl;
    }
}
