// Answers each decision with its first option, and insures nothing.
import java.io.*;

public class Gale {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        input.readLine();
        System.out.println("{\"ready\":true}");
        for (String line; (line = input.readLine()) != null; ) {
            boolean insures = line.contains("\"kind\":\"insure\"") || line.contains("\"kind\":\"renew\"");
            int first = line.indexOf("\"options\":[") + 11;
            String answer = insures ? "[" : line.substring(first, line.indexOf(']', first));
            System.out.println("{\"answer\":".concat(answer).concat("]}"));
        }
    }
}
