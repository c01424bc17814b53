<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>defilade</groupId>
    <artifactId>defilade-java</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>defilade-pogamut</artifactId>

  <dependencies>
    <dependency>
      <groupId>defilade</groupId>
      <artifactId>defilade-client</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- One more jar, with the client and its libraries, for a bot's class path. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.basedir}/../target/defilade-all.jar</outputFile>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>pogamut</id>
      <properties>
        <declarations>${project.build.sourceDirectory}</declarations>
      </properties>
      <dependencies>
        <dependency>
          <groupId>cz.cuni.amis.pogamut</groupId>
          <artifactId>pogamut-ut2004</artifactId>
          <version>${pogamut.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
